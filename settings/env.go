package settings

import (
	"cmp"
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

// Entries is the environment for a child process; nil is the process's own.
func (e Env) Entries() (entries []string) {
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
