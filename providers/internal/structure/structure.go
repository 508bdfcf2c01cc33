// Package structure finds the definitions in a source file, and the values in JSON or YAML.
//
// It parses no language. It masks comments and strings, groups lines into statements by their brackets and
// indentation, and tells a definition by its first words. A lexer such as chroma's takes fifty times as long.
package structure

// Past these limits an outline goes no deeper, and no further.
const maxDepth, maxEntries = 12, 100_000

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// Entry is a definition with its comments and decorators, or a value with its key.
type Entry struct {
	Span
	Name string
	// Signature is a definition's opening lines. A value has none.
	Signature Span
	// Parent is an index into the entries, or -1.
	Parent int
}

// File is the structure of one text.
type File interface {
	// Entries is in the text's order.
	Entries() []Entry
	// Parts gives the statements or members directly inside an entry, or inside one of its parts.
	// What lies around them holds them together: a signature, an else, a closing bracket.
	Parts(of Span) []Span
}

// Parse takes the name that a fence gives a language. It gives nil for one that it does not know.
func Parse(text, language string) File {
	switch language {
	case "json":
		return newJSON(text)
	case "yaml":
		return newYAML(text)
	}
	if rules, known := languages[language]; known {
		return newCode(text, rules)
	}
	return nil
}
