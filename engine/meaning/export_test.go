package meaning

func (m *Model) Tokens(text string) (tokens []int) {
	for _, token := range m.tokensOf(text) {
		tokens = append(tokens, int(token))
	}
	return tokens
}
