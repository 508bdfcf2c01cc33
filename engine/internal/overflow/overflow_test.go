package overflow

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestFilesDoNotPileUp(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	old, foreign := filepath.Join(dir, "forage-output-old.md"), filepath.Join(dir, "notes.md")
	for _, path := range []string{old, foreign} {
		if os.WriteFile(path, nil, 0o600) != nil || os.Chtimes(path, time.Time{}, time.Now().Add(-2*maxAge)) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for i := range maxFiles + 20 {
		if _, err := Save(fmt.Sprint(i)); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(old); i == 0 && err == nil {
			t.Error("an old file was kept")
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != maxFiles+1 {
		t.Errorf("%d files are left, want %d and the foreign one", len(left), maxFiles)
	}
}
