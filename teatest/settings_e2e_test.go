package teatest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"forage/teatest/fake"
)

// startKeyring gives the world an unlocked gnome-keyring, on a session bus of its own.
func (w *world) startKeyring() {
	need(w.t, "dbus-run-session", "dbus-send", "gnome-keyring-daemon")
	// The keyring's own files are not forage's, and its sockets need a short path.
	dir, err := os.MkdirTemp(buildDir, "")
	if err != nil {
		w.t.Fatal(err)
	}
	session := exec.Command("dbus-run-session", "--", "sh", "-c", `
		printf password | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null &
		echo "$DBUS_SESSION_BUS_ADDRESS"
		read -r end; kill $!; wait`)
	session.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}
	stdin, _ := session.StdinPipe()
	stdout, _ := session.StdoutPipe()
	if err := session.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		_ = stdin.Close()
		_ = session.Wait()
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		w.t.Fatal(err)
	}
	w.setenv("FORAGE_KEYRING=", "DBUS_SESSION_BUS_ADDRESS="+strings.TrimSpace(address))
	eventually(w.t, func() error {
		return lacking(w.askBus("org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner",
			"string:org.freedesktop.secrets"), "true")
	})
}

func (w *world) askBus(destination string, call ...string) string {
	command := exec.Command("dbus-send",
		append([]string{"--session", "--print-reply", "--dest=" + destination}, call...)...)
	command.Env = w.env
	out, _ := command.CombinedOutput()
	return string(out)
}

func (w *world) wantKeyringEntries(want int) {
	w.t.Helper()
	items := w.askBus("org.freedesktop.secrets", "/org/freedesktop/secrets", "org.freedesktop.Secret.Service.SearchItems",
		"dict:string:string:service,forage")
	if strings.Count(items, "object path") != want || !strings.Contains(items, "method return") {
		w.t.Errorf("want %d entries in the keyring, got:\n%s", want, items)
	}
}

func TestKeysLiveInARealKeyring(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.startKeyring()
	agent := w.resident()
	for round, key := range []string{"CANARY-first", "CANARY-second"} {
		w.web.Service("brave").SetKey(key)
		contains(t, w.pipe(key, "keys", "set", "brave").stdout, "Stored the brave key in the keyring.")
		if got := agent.call("search", braveSearch(fmt.Sprint("tides ", round))); got.IsError || w.keySentTo("brave") != key {
			t.Errorf("got %+v", got)
		}
		w.wantKeyringEntries(1)
	}
	w.wantKeyState("brave", "stored in the keyring")
	w.wantInNoFile("CANARY")
	w.succeed("keys", "clear", "brave")
	w.wantKeyringEntries(0)
	if got := agent.call("search", braveSearch("after")); got.kind() != "auth" {
		t.Errorf("got %+v", got)
	}

	exa, serper := w.web.Service("exa").Key(), w.web.Service("serper").Key()
	w.write(w.configPath(), marshal(t, object{"apiKeys": object{"exa": exa, "serper": serper}}))
	contains(t, w.succeed("keys", "move", "exa"), "Moved to the keyring: exa.")
	screen := w.terminal(80, 24, binary(t), "settings", "providers")
	screen.see("stored in the file")
	screen.typeText("move")
	screen.press("Enter")
	screen.see("Moved to the keyring: serper.")
	w.wantKeyringEntries(2)
	w.succeed("search", "-p", "exa,serper", "tides")
	if w.keySentTo("exa") != exa || w.keySentTo("serper") != serper {
		t.Error("the moved keys were not used")
	}
	w.wantInNoFile(exa)
	w.wantInNoFile(serper)
}

func TestTheShellPromptsHideKeysAndAskBeforeDeleting(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.piDecides(true)
	w.write(codexFileUnder(w.dir), `{}`)
	w.write(codexFileUnder(w.home), `{}`)
	screen := w.terminal(200, 24, "sh", "-c",
		`trap : INT; "$0" keys set exa; echo "status $?"; "$0" keys set brave; "$0" settings reset; echo done; read -r end`,
		binary(t))
	screen.see("Exa key (hidden)")
	screen.press("C-c")
	screen.see("status 130", "Brave key (hidden)")
	screen.typeText("CANARY-typed\n")
	screen.see("Stored the brave key", "Delete "+codexFileUnder(w.dir)+"? [y/N]")
	screen.typeText("yes\n")
	screen.see("[y/N] yes", "Delete "+codexFileUnder(w.home)+"? [y/N]")
	screen.press("Enter")
	screen.see("Kept", "done")
	screen.lose("CANARY")
	w.wantNoFile(codexFileUnder(w.dir))
	w.awaitJSON(codexFileUnder(w.home), `{}`)
	w.awaitJSON(w.configPath(), `{"apiKeys":{"brave":"CANARY-typed"}}`)
}

func TestSettingsRunsPisSignIn(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	backend, bin := fake.NewCodex(t), filepath.Join(w.home, "bin")
	w.write(filepath.Join(bin, "pi"), "#!/bin/sh\n"+
		"echo \"pi $*\"; read -r code; mkdir -p \"$PI_CODING_AGENT_DIR\"; "+
		"cp \"$HOME/bin/auth.json\" \"$PI_CODING_AGENT_DIR\"\n")
	backend.SignIn(bin)
	if err := os.Chmod(filepath.Join(bin, "pi"), 0o700); err != nil {
		t.Fatal(err)
	}
	w.setenv(append(backend.Env(), "PATH="+bin+":"+os.Getenv("PATH"))...)
	screen := w.terminal(80, 24, binary(t), "settings", "codex")
	screen.see("Not signed in")
	screen.press("C-s")
	screen.see("pi auth login openai-codex")
	screen.press("Enter")
	screen.see("Signed in as")
	screen.typeText("model")
	screen.see("2 models available")
}
