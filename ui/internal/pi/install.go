// Package pi holds forage's extension for the Pi coding agent, and installs it.
package pi

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"forage/settings"
	"forage/settings/atomicfile"
)

//go:embed forage.ts
var extension string

// signature is in the file that every version of forage writes, and distinguishes it from a user's own.
const signature = "// Written by `forage pi install`"

// Path is where Pi finds the extension.
func Path() string { return filepath.Join(settings.Env{}.AgentDir(), "extensions", "forage.ts") }

// Install writes the extension, set to run the program at binary, and reports whether it
// replaced an earlier one.
func Install(binary string) (replaced bool, err error) {
	replaced, err = installed()
	if err != nil {
		return false, err
	}
	literal, _ := json.Marshal(binary)
	text := strings.Replace(extension, `"{{binary}}"`, string(literal), 1)
	if err = os.MkdirAll(filepath.Dir(Path()), 0o700); err == nil {
		err = atomicfile.Write(Path(), strings.NewReader(text))
	}
	return replaced, explain(err)
}

// Uninstall removes the extension and nothing else, and reports whether it was there.
func Uninstall() (removed bool, err error) {
	if found, err := installed(); !found {
		return false, err
	}
	return true, explain(os.Remove(Path()))
}

func installed() (bool, error) {
	text, err := os.ReadFile(Path())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, explain(err)
	case len(text) > 0 && !strings.Contains(string(text), signature):
		return false, fmt.Errorf("%s was not written by forage, so it was left as it is. "+
			"Rename or remove it, then try again.", settings.Env{}.ShortPath(Path()))
	}
	return true, nil
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Pi's extension folder could not be changed (%w). "+
		"Check its permissions, and PI_CODING_AGENT_DIR if you set it.", err)
}
