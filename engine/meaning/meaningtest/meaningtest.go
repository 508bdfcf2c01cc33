// Package meaningtest gives tests the real model, from the folder that FORAGE_TEST_MODEL_DIR names.
package meaningtest

import (
	"os"
	"testing"

	"forage/engine/meaning"
)

var folder = meaning.In(os.Getenv("FORAGE_TEST_MODEL_DIR"))

// Folder skips a test for want of the model, except in CI, which downloads it.
func Folder(t testing.TB) *meaning.Folder {
	t.Helper()
	if folder.Dir() == "" {
		const want = "this needs the model: run `forage model install`, and name its folder in FORAGE_TEST_MODEL_DIR"
		if os.Getenv("CI") != "" {
			t.Fatal(want)
		}
		t.Skip(want)
	}
	return folder
}

func Dir(t testing.TB) string {
	t.Helper()
	return Folder(t).Dir()
}

func Model(t testing.TB) *meaning.Model {
	t.Helper()
	model, err := Folder(t).Model()
	if err != nil {
		t.Fatal(err)
	}
	return model
}
