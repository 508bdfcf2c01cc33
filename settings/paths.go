// Package settings reads and saves forage's configuration: the general file with its API keys,
// the Codex layers, and project trust. It knows no provider by name.
package settings

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
)

// Project is the folder that a call is made from.
type Project struct {
	// Dir defaults to the working directory.
	Dir string
	// HostTrust is the host's (Pi's) decision about the folder; nil when there is no host.
	HostTrust *bool
	// Env says where the user's own files are.
	Env Env
}

// ExpandHome replaces a leading ~, which only a shell would otherwise understand.
func (e Env) ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(e.homeDir(), path[1:])
	}
	return path
}

// ShortPath writes a path under the home folder with a leading ~.
func (e Env) ShortPath(path string) string {
	if rest, ok := strings.CutPrefix(path, e.homeDir()+string(filepath.Separator)); ok {
		return filepath.Join("~", rest)
	}
	return path
}

// AgentDir is Pi's own folder.
func (e Env) AgentDir() string {
	return e.ExpandHome(cmp.Or(e.Get("PI_CODING_AGENT_DIR"), filepath.Join("~", ".pi", "agent")))
}

func (e Env) configDir() string { return filepath.Join(e.AgentDir(), "extensions", "pi-search") }

// ConfigPath is the general settings file, which is also pi-search's.
func (e Env) ConfigPath() string { return filepath.Join(e.configDir(), "config.json") }

// AdapterDir holds the user's custom adapters.
func (e Env) AdapterDir() string { return filepath.Join(e.configDir(), "providers") }

// lockPath serialises saves to every settings file, so that none leaves a lock file in a project.
func (e Env) lockPath() string { return filepath.Join(e.configDir(), ".forage.lock") }

// ModelDir holds the files of the model that matches by meaning.
func (e Env) ModelDir() string {
	return e.ExpandHome(cmp.Or(e.Get("FORAGE_MODEL_DIR"), filepath.Join(e.DataDir(), "model")))
}

// DataDir holds the library and Codex page refs.
func (e Env) DataDir() string {
	dataHome := xdg.DataHome
	if e.variables != nil { // xdg knows only the process's variables
		dataHome = filepath.Join("~", ".local", "share")
	}
	return e.ExpandHome(cmp.Or(e.Get("FORAGE_DATA_DIR"), filepath.Join(dataHome, "forage")))
}
