package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"forage/settings/internal/jsonfile"
)

// Scope is where a Codex value comes from.
type Scope string

// The scopes, highest first. Only the project and home ones are files.
const (
	ScopeEnv     Scope = "env"
	ScopeProject Scope = "project"
	ScopeHome    Scope = "home"
	ScopeDefault Scope = "default"
)

// CodexLayer is one scope's own values.
type CodexLayer struct {
	Scope Scope
	// Path is empty for the environment.
	Path string
	// Exists says that the file is there, read or not; for the environment, that a variable is set.
	Exists bool
	// Values holds the known keys that the layer sets, as text. It is empty for an untrusted project.
	Values map[string]string
}

// Codex is the effective Codex configuration.
type Codex struct {
	Enabled, Standalone bool
	// Model and BaseURL are empty when they are left to forage.
	Model, BaseURL         string
	ClientVersion          string
	ContextSize, Freshness string
	BatchSize              int

	Env, Project, Home CodexLayer
	Trust              Trust
	// Warnings say what of the project's file was ignored, and how to approve it.
	Warnings []string

	env Env
}

// Environment is where the settings were read, and where the sign-in and page refs are.
func (c Codex) Environment() Env { return c.env }

// LoadCodex reads the environment, the project's file if it is trusted, and the home file.
// On an error it also returns the configuration without the faulty values, for a screen to show.
func LoadCodex(project Project) (Codex, error) {
	c := Codex{Trust: project.Trust(), env: project.Env}
	var envErr, projectErr, homeErr error
	c.Env, envErr = project.Env.environmentLayer()
	c.Home, homeErr = readLayer(ScopeHome, project.CodexPath(ScopeHome))
	if path := codexFile(c.Trust.Dir); c.Trust.Trusted {
		c.Project, projectErr = readLayer(ScopeProject, path)
	} else {
		_, err := os.Lstat(path)
		c.Project = CodexLayer{Scope: ScopeProject, Path: path, Exists: err == nil && c.Trust.By != ByBeingHome}
	}
	value := func(key string) string {
		text, _ := c.Value(key)
		return text
	}
	c.Enabled, c.Standalone = value(CodexEnabled) == "true", value(CodexStandalone) == "true"
	c.Model, c.BaseURL, c.ClientVersion = value(CodexModel), value(CodexBaseURL), value(CodexClientVersion)
	c.ContextSize, c.Freshness = value(CodexContextSize), value(CodexFreshness)
	c.BatchSize, _ = strconv.Atoi(value(CodexBatchSize))
	c.Warnings = c.trustWarnings()
	return c, cmp.Or(envErr, projectErr, homeErr, c.checkBaseURL())
}

// Value gives a key's effective value as text, and the scope that decided it.
func (c Codex) Value(key string) (string, Scope) {
	for _, layer := range []CodexLayer{c.Env, c.Project, c.Home} {
		withheld := layer.Scope == ScopeProject && key == CodexBaseURL && !c.Trust.Explicit()
		if text, ok := layer.Values[key]; ok && !withheld {
			return text, layer.Scope
		}
	}
	if key == CodexStandalone {
		if api, scope := c.Value(legacySearchAPI); api == "standalone" {
			return "true", scope
		}
	}
	return CodexDefault(key), ScopeDefault
}

func (c Codex) Layer(scope Scope) CodexLayer {
	switch scope {
	case ScopeEnv:
		return c.Env
	case ScopeProject:
		return c.Project
	case ScopeHome:
		return c.Home
	}
	return CodexLayer{}
}

// Where names the variable or the file and key that decide a setting, for a message.
func (c Codex) Where(key string) string {
	switch _, scope := c.Value(key); scope {
	case ScopeEnv:
		return findCodexKey(key).variable
	case ScopeDefault:
		return strconv.Quote(key)
	default:
		return fmt.Sprintf("%q in %s", key, c.env.ShortPath(c.Layer(scope).Path))
	}
}

// checkBaseURL looks only at the one in use, so that a withheld one cannot stop Codex.
func (c Codex) checkBaseURL() error {
	if c.BaseURL == "" {
		return nil
	}
	if err := checkCodexBaseURL(c.BaseURL); err != nil {
		return fmt.Errorf("%s %w.", c.Where(CodexBaseURL), err)
	}
	return nil
}

func (c Codex) trustWarnings() []string {
	const howToApprove = "To use it, run `forage settings` in that folder, review the file and approve the folder."
	switch path := c.env.ShortPath(c.Project.Path); {
	case c.Project.Values[CodexBaseURL] != "" && !c.Trust.Explicit():
		return []string{fmt.Sprintf("The baseUrl in %s is ignored: it would receive your Codex token. %s",
			path, howToApprove)}
	case c.Project.Exists && c.Trust.By == ByNobody:
		return []string{fmt.Sprintf("%s is ignored. %s %s", path, c.Trust.Reason(), howToApprove)}
	}
	return nil
}

func (e Env) environmentLayer() (layer CodexLayer, firstErr error) {
	layer = CodexLayer{Scope: ScopeEnv, Values: map[string]string{}}
	for _, key := range codexKeys {
		typed := e.Get(key.variable)
		if typed == "" {
			continue
		}
		layer.Exists = true
		if text, err := key.fromText(typed); err != nil {
			firstErr = cmp.Or(firstErr,
				fmt.Errorf("%s (%q in the environment) %w. Change or unset the variable.", key.variable, key.name, err))
		} else {
			layer.Values[key.name] = text
		}
	}
	return layer, firstErr
}

func readLayer(scope Scope, path string) (CodexLayer, error) {
	layer := CodexLayer{Scope: scope, Path: path}
	info, err := os.Stat(path)
	layer.Exists = err == nil
	if layer.Exists && !info.Mode().IsRegular() {
		// A cloned folder can link the name to a device, which would never end.
		return layer, fmt.Errorf("%s is not an ordinary file. Remove it, or put a JSON file there.", path)
	}
	object, err := jsonfile.Read(path)
	if err == nil {
		layer.Values, err = codexValues(path, object)
	}
	return layer, err
}

func codexValues(path string, object jsonfile.Object) (values map[string]string, firstErr error) {
	values = map[string]string{}
	for _, key := range codexKeys {
		raw, set := object[key.name]
		if !set {
			continue
		}
		if text, err := key.fromJSON(raw); err != nil {
			firstErr = cmp.Or(firstErr,
				fmt.Errorf("%s: %q %w. Mend the file; forage has left it as it is.", path, key.name, err))
		} else {
			values[key.name] = text
		}
	}
	return values, firstErr
}

func codexFile(dir string) string { return filepath.Join(dir, ".pi", "pi-codex-search.json") }

// CodexPath is the file of the project or the home scope.
func (p Project) CodexPath(scope Scope) string {
	if scope == ScopeProject {
		return codexFile(realPath(p.Dir))
	}
	return codexFile(p.Env.homeDir())
}

// ReviewCodex reads the project's file whatever its trust, for a person who asked to see it before
// deciding. Nothing read here takes effect. The values are untrusted: clean them before display.
func ReviewCodex(project Project) (CodexLayer, error) {
	return readLayer(ScopeProject, project.CodexPath(ScopeProject))
}

func (p Project) writableCodexPath(scope Scope) (string, error) {
	if scope != ScopeHome && scope != ScopeProject {
		return "", fmt.Errorf("Only the project and home scopes have a file, not %q.", scope)
	}
	if scope == ScopeProject {
		if trust := p.Trust(); !trust.Trusted {
			return "", fmt.Errorf("The project's file is left alone. %s", trust.Reason())
		}
	}
	return p.CodexPath(scope), nil
}

// SetCodex saves one key in a scope's file. A blank value deletes the key; a default value is saved
// like any other, so that a project can override home with it.
func SetCodex(project Project, scope Scope, name, value string) error {
	path, err := project.writableCodexPath(scope)
	if err != nil {
		return err
	}
	key := findCodexKey(name)
	if key.name == "" {
		return fmt.Errorf("Codex has no setting %q.", name)
	}
	var saved any
	if strings.TrimSpace(value) != "" {
		text, err := key.fromText(value)
		if err == nil && name == CodexBaseURL {
			err = checkCodexBaseURL(text)
		}
		if err != nil {
			return fmt.Errorf("Not saved: %s %w.", name, err)
		}
		saved = key.toJSON(text)
	} else if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return jsonfile.Update(path, project.Env.lockPath(), func(object jsonfile.Object) error {
		if _, err := codexValues(path, object); err != nil {
			return err
		}
		if name == CodexStandalone {
			delete(object, legacySearchAPI)
		}
		return object.Set(saved, name)
	})
}

// ResetCodex deletes a scope's file, and reports whether there was one.
func ResetCodex(project Project, scope Scope) (deleted bool, err error) {
	path, err := project.writableCodexPath(scope)
	if err != nil {
		return false, err
	}
	switch err := os.Remove(path); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("Cannot delete %s: %w. Check the folder's permissions.", path, errors.Unwrap(err))
	}
	return true, nil
}
