package settings

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"forage/settings/internal/jsonfile"
)

// Decider says who decided a project's trust.
type Decider int

const (
	// ByNobody leaves the project untrusted.
	ByNobody Decider = iota
	// ByHost is the running Pi, which calls some folders trusted without asking.
	ByHost
	// ByPi is a decision saved in Pi's trust.json.
	ByPi
	// ByApproval is the user's approval in forage.
	ByApproval
	// ByBeingHome marks the home folder, whose file is the home layer and never a project's.
	ByBeingHome
)

// Trust is the decision about a project's Codex file.
type Trust struct {
	// Dir is the project's real path.
	Dir string
	// Trusted lets the file be read, saved and deleted.
	Trusted bool
	By      Decider
	// Approved says that an approval in forage is on record, even if a decision of Pi's outranks it.
	Approved bool
	// Problem is why saved decisions could not be read, if so.
	Problem error
}

// Explicit reports that a person made the decision, which a project's baseUrl needs: it receives the token.
func (t Trust) Explicit() bool { return t.Trusted && t.By != ByHost }

// Refused reports a "no" from Pi, which no approval in forage overrides.
func (t Trust) Refused() bool { return !t.Trusted && (t.By == ByHost || t.By == ByPi) }

// Reason says in one sentence what was decided, and by whom.
func (t Trust) Reason() string {
	switch {
	case t.By == ByBeingHome:
		return "This is your home folder, so it has no project file."
	case t.By == ByApproval:
		return "You approved this folder in forage."
	case t.By == ByPi && t.Trusted:
		return "Pi's trust.json trusts this folder."
	case t.By == ByPi:
		return "Pi's trust.json marks this folder as not trusted; only Pi can change that."
	case t.By == ByHost && t.Trusted:
		return "Pi treats this folder as trusted, but a baseUrl in it also needs your approval."
	case t.By == ByHost:
		return "Pi does not trust this folder; only Pi can change that."
	case t.Problem != nil:
		return "Saved trust decisions cannot be read: " + t.Problem.Error()
	}
	return "Neither you nor Pi has approved this folder."
}

// Trust decides whether the project's file counts. A "no" from Pi always wins.
func (p Project) Trust() Trust {
	trust := Trust{Dir: realPath(p.Dir)}
	if trust.Dir == realPath(p.Env.homeDir()) {
		trust.By = ByBeingHome
		return trust
	}
	config, configErr := p.Env.Load()
	saved, savedErr := p.Env.savedDecision(trust.Dir)
	trust.Approved, trust.Problem = slices.Contains(config.approved, trust.Dir), errors.Join(savedErr, configErr)
	switch {
	case saved != nil && !*saved:
		trust.By = ByPi
	case p.HostTrust != nil && !*p.HostTrust:
		trust.By = ByHost
	case saved != nil:
		trust.Trusted, trust.By = true, ByPi
	case trust.Approved && savedErr == nil: // an unreadable trust.json may hold a "no"
		trust.Trusted, trust.By = true, ByApproval
	case p.HostTrust != nil:
		trust.Trusted, trust.By = true, ByHost
	}
	return trust
}

// savedDecision finds the nearest true or false in Pi's trust.json, walking up from dir.
func (e Env) savedDecision(dir string) (*bool, error) {
	path := filepath.Join(e.AgentDir(), "trust.json")
	decisions, err := jsonfile.Read(path)
	if err != nil {
		return nil, err
	}
	for folder, raw := range decisions {
		if !slices.Contains([]string{"true", "false", "null"}, string(raw)) {
			return nil, fmt.Errorf("%s: %q must be true, false or null.", path, folder)
		}
	}
	for ; ; dir = filepath.Dir(dir) {
		if value := string(decisions[dir]); value == "true" || value == "false" {
			return new(value == "true"), nil
		}
		if dir == filepath.Dir(dir) {
			return nil, nil
		}
	}
}

// Approve records that the user trusts this one folder, its baseUrl included.
func (p Project) Approve() error {
	trust := p.Trust()
	if trust.Refused() || trust.By == ByBeingHome {
		return errors.New(trust.Reason())
	}
	return p.Env.setApproved(trust.Dir, true)
}

// Revoke withdraws an approval made in forage. Pi's decisions stay as they are.
func (p Project) Revoke() error { return p.Env.setApproved(realPath(p.Dir), false) }

func (e Env) setApproved(dir string, approved bool) error {
	return e.updateConfig(func(object jsonfile.Object, config Config) error {
		folders := slices.DeleteFunc(config.approved, func(folder string) bool { return folder == dir })
		if approved {
			folders = append(folders, dir)
		}
		if len(folders) == 0 {
			return object.Set(nil, keyApproved)
		}
		return object.Set(folders, keyApproved)
	})
}

// realPath is the canonical path that Pi keys its decisions by. Empty means the working directory.
func realPath(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}
