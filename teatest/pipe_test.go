package teatest

import "testing"

func TestAPipedCommandIsLentTheTerminalWhenAsked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv("SHELL=/bin/sh")
	term := w.terminal(80, 24, binary(t))
	term.see("What do you want to know?")
	term.submit(w.numbered("log"))
	term.see("log line 20.")
	term.press("C-k")
	term.press("pipe to a")
	term.see("pipe to a command")
	term.press("Enter")
	term.see("Pipe the page to")
	term.submit(`!echo L$? >&2; read n </dev/tty; grep "$n"`)
	term.see("L0")
	term.submit("line 23[.]")
	term.see("log line 23.", "log line 19.")
}
