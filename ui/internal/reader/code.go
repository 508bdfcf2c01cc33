package reader

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/pane"
)

// nextCode selects the next or the previous code block: from the selection if that is in view,
// else from the view's edge.
func (m *Model) nextCode(direction int) tea.Cmd {
	pieces, nth := m.index.pieces, m.frame.first()
	first, last := 0, 0
	s, selecting := m.mode.(*selection)
	if selecting {
		first, last = s.bounds()
	}
	switch {
	case selecting && (!m.frame.upToDate || first <= m.frame.last() && last >= nth):
		nth = first - 1
		if direction > 0 {
			nth = last + 1
		}
	case !m.frame.upToDate:
		nth = m.index.at(m.target.offset)
	case direction < 0:
		nth = m.frame.last()
	}
	for ; nth >= 0 && nth < len(pieces); nth += direction {
		if !pieces[nth].IsCodeBlock() {
			continue
		}
		first, last := m.index.blockAround(nth)
		m.selectPieces(first, last)
		m.showPieces(first, last)
		return nil
	}
	if direction < 0 {
		return pane.Notice("There is no code above.")
	}
	return pane.Notice("There is no code below.")
}

func (f *frame) showsCode() bool {
	return slices.ContainsFunc(f.lines, func(l line) bool { return l.piece.IsCodeBlock() })
}

// selectedCode is the selection without fences or the indentation of a list, if it is all of one code block.
func (m *Model) selectedCode() (code string, ok bool) {
	if !is[*selection](m.mode) || m.narrowed() {
		return "", false
	}
	var out strings.Builder
	pieces := m.selectedPieces()
	for i, p := range pieces {
		if !p.IsCodeBlock() || p.Block() != pieces[0].Block() {
			return "", false
		}
		if i > 0 && p.Offset != pieces[i-1].End { // else one long line was cut
			out.WriteByte('\n')
		}
		out.WriteString(p.Code())
	}
	return out.String(), true
}

// typedPart is what one would type of a transcript, which no interpreter takes as it stands.
// It is the code itself for any other.
func typedPart(code string) string {
	var typed []string
	switch lines := strings.Split(code, "\n"); {
	case strings.HasPrefix(code, ">>> "):
		inStatement, needsBlank := false, false
		for _, line := range lines {
			// Output may start with dots too, as in a shortened traceback.
			continues := inStatement && strings.HasPrefix(line+" ", "... ")
			inStatement = continues || strings.HasPrefix(line+" ", ">>> ")
			if !inStatement {
				needsBlank = needsBlank || line == ""
				continue
			}
			if needsBlank && !continues && typed[len(typed)-1] != "" {
				typed = append(typed, "") // at a prompt, only a blank line ends a block
			}
			typed, needsBlank = append(typed, line[min(len(">>> "), len(line)):]), continues
		}
	case strings.HasPrefix(code, "$ "):
		// A shell's output cannot be told from the lines of a here-document, so only a run of commands loses its prompts.
		for i, line := range lines {
			command, prompted := strings.CutPrefix(line, "$ ")
			if !prompted && line != "" && !strings.HasSuffix(lines[i-1], `\`) {
				return code
			}
			typed = append(typed, command)
		}
	default:
		return code
	}
	return strings.Join(typed, "\n")
}
