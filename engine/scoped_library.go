package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"forage/codex"
	"forage/engine/internal/overflow"
	"forage/engine/library"
	"forage/engine/meaning"
	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
)

// Library gives the user direct access to the library. It applies no rule for agents.
func (e *Engine) Library() library.Services { return e.library.Services }

// Pin keeps something in the person's session, whether or not history is on.
func (e *Engine) Pin(pin library.Item) (library.Entry, error) {
	switch id, isStored := library.ParseAddress(pin.URL); {
	case pin.Audience == wire.Unlocked:
		return library.Entry{}, wire.Fail(wire.Refused,
			"This is from a PDF that has a password, which the library does not store. Copy the text, or save it.")
	case providers.IsFileURL(pin.URL):
		pin.Audience = wire.LocalFile
	case isStored:
		// An answer may quote a private page. One that is gone cannot be checked, so it counts as private.
		quoted, err := e.library.History.Item(context.Background(), id)
		if err != nil {
			quoted.Audience = wire.LocalFile
		}
		pin.URL, pin.Audience = "", pin.Audience.And(quoted.Audience)
	case !strings.HasPrefix(strings.ToLower(pin.URL), "http"):
		pin.URL = ""
	default:
		pin.Audience = e.audiences.of(pin.URL).And(pin.Audience)
	}
	return e.library.Pin(context.Background(), pin)
}

// ClearLibrary deletes everything kept, and its other traces: Codex's page refs and the
// temporary files of page text. progress may be nil.
func (e *Engine) ClearLibrary(ctx context.Context, progress func(library.Progress)) error {
	overflow.Clear()
	return errors.Join(e.library.Clear(ctx, progress), os.RemoveAll(codex.RefsDirIn(e.env)))
}

// DeleteSession deletes one session. The temporary files of page text do not say whose they are, so all of them go.
func (e *Engine) DeleteSession(ctx context.Context, id int64, progress func(library.Progress)) error {
	overflow.Clear()
	return e.library.DeleteSession(ctx, id, progress)
}

// scopedLibrary is the library as one caller may use it, under the settings of one call.
type scopedLibrary struct {
	store  *library.Store
	model  *meaning.Folder
	config settings.Config
	who    library.Who
	policy wire.Policy
	// call ties together the entries that are recorded through it.
	call int64
}

func (e *Engine) libraryFor(caller Caller, config settings.Config) scopedLibrary {
	e.library.Limit(int64(config.LibraryMB) << 20)
	who := library.Who{Agent: caller.Agent, Session: caller.Session, Title: caller.SessionName}
	if caller.Agent {
		who.Folder, _ = filepath.Abs(caller.Project.Dir)
	}
	return scopedLibrary{e.library, e.model, config, who, caller.policy(config), library.NewCall()}
}

// permits keeps from an agent what came from an address that it could not reach itself.
func (s scopedLibrary) permits(item library.Item) bool {
	switch {
	case !s.who.Agent:
		return true
	case item.URL == "":
		return item.Audience.IsPublic() // an answer has that of what it was asked about
	case !s.policy.MayRead(hostOf(item.URL), item.Audience):
		return false
	}
	// Where a private address redirects to is private too.
	asked := hostOf(item.Key)
	return item.Kind != library.Page || s.policy.MayRead(asked, item.Audience) || s.policy.MayRead(asked, wire.Audience{})
}

func hostOf(address string) string {
	u, err := wire.ParseURL(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func (s scopedLibrary) record(entry library.Entry) library.Receipt {
	if !s.config.History || entry.Item.Audience == wire.Unlocked {
		return library.Receipt{}
	}
	entry.Call = s.call
	// Results are redacted by their provider, but a key can also be pasted into a query or a URL.
	item := &entry.Item
	item.Key, item.URL, item.Title, entry.Find = wire.Redact(item.Key), wire.Redact(item.URL), wire.Redact(item.Title),
		wire.Redact(entry.Find)
	return s.store.Append(s.who, entry)
}

func (s scopedLibrary) warnings() []string {
	if warning := s.store.Warning(); warning != "" {
		return []string{warning}
	}
	return nil
}

// Ago says how long ago something was, in words.
func Ago(then time.Time) string {
	if time.Since(then) < 2*time.Second {
		return "just now"
	}
	return humanize.Time(then)
}
