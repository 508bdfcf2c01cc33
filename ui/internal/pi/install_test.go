package pi

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func scratchAgentDir(t *testing.T) {
	t.Setenv("PI_CODING_AGENT_DIR", filepath.Join(t.TempDir(), "agent"))
}

func TestInstallNamesTheProgramAndUninstallRemovesOnlyTheExtension(t *testing.T) {
	scratchAgentDir(t)
	if replaced, err := Install("/old/forage"); replaced || err != nil {
		t.Fatalf("first install: %v, %v", replaced, err)
	}
	if replaced, err := Install(`C:\my "tools"\forage.exe`); !replaced || err != nil {
		t.Fatalf("second install: %v, %v", replaced, err)
	}
	text, _ := os.ReadFile(Path())
	if !strings.Contains(string(text), `INSTALLED_AT = "C:\\my \"tools\"\\forage.exe";`) {
		t.Errorf("the path is not a string literal in:\n%.900s", text)
	}
	neighbour := filepath.Join(filepath.Dir(Path()), "pi-search")
	if err := os.Mkdir(neighbour, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		if removed, err := Uninstall(); removed != want || err != nil {
			t.Errorf("uninstall: %v, %v; want %v", removed, err, want)
		}
	}
	if left, _ := os.ReadDir(filepath.Dir(Path())); len(left) != 1 || left[0].Name() != "pi-search" {
		t.Errorf("left behind: %v", left)
	}
}

func TestAUsersOwnFileOfTheSameNameIsLeftAlone(t *testing.T) {
	scratchAgentDir(t)
	const own = "export default () => {}"
	if err := os.MkdirAll(filepath.Dir(Path()), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(Path(), []byte(own), 0o600); err != nil {
		t.Fatal(err)
	}
	_, installErr := Install("/bin/forage")
	_, uninstallErr := Uninstall()
	for _, err := range []error{installErr, uninstallErr} {
		if err == nil || !strings.Contains(err.Error(), "forage.ts was not written by forage") {
			t.Errorf("got %v", err)
		}
	}
	if text, _ := os.ReadFile(Path()); string(text) != own {
		t.Errorf("the file became %.80q", text)
	}
}
