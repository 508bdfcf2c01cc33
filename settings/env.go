package settings

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Env is a set of environment variables, from which every path and setting follows.
// The zero value is the process's own.
type Env struct {
	variables *map[string]string // a pointer, so that structs holding an Env stay comparable
}

// NewEnv makes an Env of NAME=value entries alone. Later entries win.
func NewEnv(entries []string) Env {
	variables := map[string]string{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return Env{&variables}
}

// Get reads a variable; blank means unset.
func (e Env) Get(name string) string {
	if e.variables == nil {
		return strings.TrimSpace(os.Getenv(name))
	}
	return strings.TrimSpace((*e.variables)[name])
}

// entries is the environment for a child process; nil is the process's own.
func (e Env) entries() (entries []string) {
	if e.variables != nil {
		for name, value := range *e.variables {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

func (e Env) homeDir() string {
	home := e.Get("HOME")
	if e.variables == nil {
		home, _ = os.UserHomeDir()
	}
	return cmp.Or(home, string(filepath.Separator)) // never the working directory
}

// ExpandHome is [Env.ExpandHome] in the process's environment.
func ExpandHome(path string) string { return Env{}.ExpandHome(path) }

// ShortPath is [Env.ShortPath] in the process's environment.
func ShortPath(path string) string { return Env{}.ShortPath(path) }

// AgentDir is [Env.AgentDir] in the process's environment.
func AgentDir() string { return Env{}.AgentDir() }

// ConfigPath is [Env.ConfigPath] in the process's environment.
func ConfigPath() string { return Env{}.ConfigPath() }

// DataDir is [Env.DataDir] in the process's environment.
func DataDir() string { return Env{}.DataDir() }

// Load is [Env.Load] in the process's environment.
func Load() (Config, error) { return Env{}.Load() }

// StoreKey is [Env.StoreKey] in the process's environment.
func StoreKey(ctx context.Context, provider, key string) (Stored, error) {
	return Env{}.StoreKey(ctx, provider, key)
}
