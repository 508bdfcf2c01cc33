package settingspane

import (
	"regexp"
	"sync"
)

type rewording struct {
	shell  *regexp.Regexp
	screen string
}

var rewordings = sync.OnceValue(func() []rewording {
	signIn := signInKey.Label() + " in the Codex list to sign in."
	return []rewording{
		{regexp.MustCompile("Run `forage keys set [^`]+`"), "Paste a key here"},
		{regexp.MustCompile("run `forage keys set [^`]+`"), "paste a key here"},
		{regexp.MustCompile("base URL in `forage settings`"), "Base URL row"},
		{regexp.MustCompile("on in `forage settings`"), "on in the Enabled row"},
		{regexp.MustCompile("In Pi run /login \\S+ or in a shell `[^`]+`\\."), "Press " + signIn},
		{regexp.MustCompile(`or sign in with Pi: /login \S+`), "or press " + signIn},
	}
})

// onScreen rewords the advice in a message from the layers below, which is written for a shell,
// to name this screen's keys.
func onScreen(message string) string {
	for _, r := range rewordings() {
		message = r.shell.ReplaceAllLiteralString(message, r.screen)
	}
	return message
}
