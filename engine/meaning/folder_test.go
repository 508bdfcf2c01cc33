package meaning_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/engine/meaning"
	"forage/engine/meaning/meaningtest"
)

func TestAFolderNoticesEachChangeToItsFiles(t *testing.T) {
	source, dir := meaningtest.Dir(t), t.TempDir()
	folder := meaning.In(dir)
	put := func(name string, change func([]byte) []byte) {
		t.Helper()
		data, err := os.ReadFile(filepath.Join(source, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), change(data), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	fails := func(want string) {
		t.Helper()
		if model, err := folder.Model(); model != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	whole := func(data []byte) []byte { return data }

	if _, err := folder.Model(); !errors.Is(err, meaning.ErrNotInstalled) {
		t.Errorf("got %v", err)
	}
	put("vocab.txt", whole)
	fails("model.safetensors is missing")
	put("model.safetensors", func(data []byte) []byte { return data[:1000] })
	fails("it has 1000 bytes")
	// These are in the header's length, the header, and the weights.
	for _, at := range []int{7, 150, 45_000_000} {
		put("model.safetensors", func(data []byte) []byte {
			data[at] ^= 0x81
			return data
		})
		fails("checksum")
	}
	put("model.safetensors", whole)
	first, err := folder.Model()
	if again, _ := folder.Model(); err != nil || again != first {
		t.Errorf("got %v, or another model", err)
	}
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	fails("not installed")
}
