package editor

import (
	"cmp"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
)

// editorCommand reads VISUAL or EDITOR as git does: a shell command, to which the path is one more argument.
func editorCommand(path string) (_ *exec.Cmd, name string) {
	name = cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	if _, err := exec.LookPath(name); err == nil {
		return exec.Command(name, path), name
	}
	if runtime.GOOS == "windows" {
		words := windowsWords(cmp.Or(name, "notepad"))
		return exec.Command(words[0], append(words[1:], path)...), words[0]
	}
	name = cmp.Or(name, "vi")
	return exec.Command("/bin/sh", "-c", name+` "$1"`, "sh", path), name
}

// windowsWord is a word in single quotes, as git's users write a path, or one with any parts in double quotes.
var windowsWord = regexp.MustCompile(`'([^']+)'|(?:"[^"]*"?|[^\s"])+`)

// windowsWords splits a command line. Libraries for shell words would take a path's backslashes for escapes.
func windowsWords(line string) (words []string) {
	for _, match := range windowsWord.FindAllStringSubmatch(line, -1) {
		words = append(words, cmp.Or(match[1], strings.ReplaceAll(match[0], `"`, "")))
	}
	return words
}
