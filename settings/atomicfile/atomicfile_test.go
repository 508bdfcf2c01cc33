package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func wantOnlyFile(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(got) != content || info.Mode() != mode || len(entries) != 1 {
		t.Errorf("got %q with mode %v, among %v", got, info.Mode(), entries)
	}
}

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "page.md"
	if err := Write(path, strings.NewReader("one")); err != nil {
		t.Fatal(err)
	}
	wantOnlyFile(t, path, "one", 0o600)

	if err := errors.Join(os.Chmod(path, 0o644), Write(path, strings.NewReader("two"))); err != nil {
		t.Fatal(err)
	}
	wantOnlyFile(t, path, "two", 0o644)

	broken := io.MultiReader(strings.NewReader("thr"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if err := Write(path, broken); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
	wantOnlyFile(t, path, "two", 0o644)
}

func TestALinkIsWrittenThroughEvenIfItsFileIsNotThereYet(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.MkdirAll("vault/notes", 0o700), os.Symlink("notes/brief.md", "vault/link"),
		os.Symlink("vault/link", "brief.md")); err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{"one", "two"} {
		if err := Write("brief.md", strings.NewReader(content)); err != nil {
			t.Fatal(err)
		}
		wantOnlyFile(t, "vault/notes/brief.md", content, 0o600)
	}
}
