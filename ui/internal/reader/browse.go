package reader

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/mattn/go-shellwords"
	"github.com/pkg/browser"

	"forage/ui/internal/pane"
)

// A browser's output would land on our screen.
func init() { browser.Stdout, browser.Stderr = nil, nil }

// graphical is parts of the names of browsers that open a window.
// They may run until it is closed, so the app does not wait for them.
const graphical = "firefox chrom brave edge opera vivaldi safari librewolf waterfox floorp zen epiphany falkon " +
	"konqueror qutebrowser " +
	"x-www-browser xdg-open flatpak wslview explorer"

// Browse opens a web address with the first command in BROWSER that works, else the system's browser.
// A command that is not known to open a window gets the terminal until it ends.
func Browse(address string) tea.Cmd {
	return func() tea.Msg {
		if !isWeb(address) {
			return pane.Failure(errors.New("Only an http or https address opens in the browser."))
		}
		return openOutside(address)
	}
}

// openOutside takes a web address, or the path of a file of our own.
func openOutside(address string) tea.Msg {
	commands := browserCommands(os.Getenv("BROWSER"), address)
	if len(commands) == 0 {
		return opened(inBackground(func() error { return browser.OpenURL(address) }))
	}
	return tryBrowsers(commands)
}

func tryBrowsers(commands []*exec.Cmd) tea.Msg {
	command := commands[0]
	ended := func(err error) tea.Msg {
		if err != nil && len(commands) > 1 {
			return tryBrowsers(commands[1:])
		}
		return opened(err)
	}
	if _, present := terminal(); present && command.Err == nil && !opensWindow(command.Path) {
		return pane.Exec(command, ended)()
	}
	return ended(inBackground(command.Run))
}

func opensWindow(program string) bool {
	name := strings.ToLower(filepath.Base(program))
	return name == "open" || slices.ContainsFunc(strings.Fields(graphical), func(part string) bool {
		return strings.Contains(name, part)
	})
}

// inBackground waits only as long as a launcher takes to fail.
func inBackground(run func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- run() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(time.Second):
		return nil
	}
}

func opened(err error) tea.Msg {
	if err != nil {
		return pane.Failure(fmt.Errorf("No browser opened. Set BROWSER, or press %s to copy the address: %w",
			keys.copy.Label(), err))
	}
	return pane.NoticeMsg{Text: "Opened in the browser."}
}

// browserCommands reads a list of commands, and gives each the address in place of %s or else last.
// No shell is involved.
func browserCommands(list, address string) (commands []*exec.Cmd) {
	for _, command := range filepath.SplitList(list) {
		if strings.TrimSpace(command) == "" {
			continue
		}
		words, err := shellwords.Parse(filepath.ToSlash(command))
		if _, missing := exec.LookPath(command); missing == nil || err != nil || len(words) == 0 {
			words = []string{command} // a path with spaces
		}
		var args []string
		for _, word := range words[1:] {
			args = append(args, strings.ReplaceAll(word, "%s", address))
		}
		if !strings.Contains(command, "%s") {
			args = append(args, address)
		}
		commands = append(commands, exec.Command(words[0], args...))
	}
	return commands
}
