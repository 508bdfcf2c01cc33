package browser

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"forage/settings"
)

const profilePrefix, lockName = "forage-browser-", "forage.lock"

// preferences keep a page from opening a file, or the user's mail program.
const preferences = `{"policy":{"url_blocklist":["*"],` +
	`"url_allowlist":["http://*","https://*","about:*","blob:*","data:*"]}}`

// profile is the browser's temporary folder. It is locked while in use.
type profile struct {
	dir  string
	lock *flock.Flock
}

func newProfile(env settings.Env) (*profile, error) {
	dir, err := os.MkdirTemp(env.Get("TMPDIR"), profilePrefix)
	if err != nil {
		return nil, err
	}
	p := &profile{dir, flock.New(filepath.Join(dir, lockName))}
	if err := p.prepare(); err != nil {
		p.remove()
		return nil, err
	}
	removeAbandoned(filepath.Dir(dir))
	return p, nil
}

func (p *profile) prepare() error {
	if err := p.lock.Lock(); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(p.dir, "Default"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.dir, "Default", "Preferences"), []byte(preferences), 0o600)
}

// removeAbandoned clears up after a forage that was killed. A profile has no Default until it is locked.
func removeAbandoned(parent string) {
	prepared, _ := filepath.Glob(filepath.Join(parent, profilePrefix+"*", "Default"))
	for _, path := range prepared {
		dir := filepath.Dir(path)
		other := profile{dir, flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))}
		if free, _ := other.lock.TryLock(); free {
			other.remove()
		}
	}
}

func (p *profile) remove() {
	_ = p.lock.Unlock()
	// The browser's helpers outlive it by a moment, and may still be writing.
	for tries := 0; os.RemoveAll(p.dir) != nil && tries < 20; tries++ {
		time.Sleep(25 * time.Millisecond)
	}
}
