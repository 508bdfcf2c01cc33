// Package settings reads and saves forage's configuration: the general file with its API keys,
// the Codex layers, and project trust. It knows no provider by name.
package settings

import (
	"cmp"
	"os"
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
}

// variable reads an environment variable; blank means unset.
func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func homeDir() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(home, string(filepath.Separator)) // never the working directory
}

// ExpandHome replaces a leading ~, which only a shell would otherwise understand.
func ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(homeDir(), path[1:])
	}
	return path
}

// ShortPath writes a path under the home folder with a leading ~.
func ShortPath(path string) string {
	if rest, ok := strings.CutPrefix(path, homeDir()+string(filepath.Separator)); ok {
		return filepath.Join("~", rest)
	}
	return path
}

// AgentDir is Pi's own folder.
func AgentDir() string {
	return ExpandHome(cmp.Or(variable("PI_CODING_AGENT_DIR"), filepath.Join("~", ".pi", "agent")))
}

func configDir() string { return filepath.Join(AgentDir(), "extensions", "pi-search") }

// ConfigPath is the general settings file, which is also pi-search's.
func ConfigPath() string { return filepath.Join(configDir(), "config.json") }

// AdapterDir holds the user's custom adapters.
func AdapterDir() string { return filepath.Join(configDir(), "providers") }

// lockPath serialises saves to every settings file, so that none leaves a lock file in a project.
func lockPath() string { return filepath.Join(configDir(), ".forage.lock") }

// DataDir holds the library and Codex page refs.
func DataDir() string {
	return ExpandHome(cmp.Or(variable("FORAGE_DATA_DIR"), filepath.Join(xdg.DataHome, "forage")))
}

// CacheDir holds what can be made again.
func CacheDir() string { return filepath.Join(xdg.CacheHome, "forage") }
