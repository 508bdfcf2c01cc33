package library

import (
	"cmp"
	"context"
	"slices"
	"time"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// FirstSession is the name of the person's session until they choose one.
const FirstSession = "general"

const maxNameLength = 60

// Session is one line of research: the person's, by name, or an agent's.
type Session struct {
	ID    int64
	Name  string
	Agent bool
	// Folder is where an agent worked, and Title its host's name for the session. Either may be empty.
	Folder, Title string
	// The rest is left out of an Entry's Session.

	ActiveAt time.Time
	Entries  int
	// Topic is the title of its first entry.
	Topic string
	// Place is the page where it was left, if any, and PlaceOffset how far in.
	Place       int64
	PlaceOffset int
}

const (
	sessionName    = `coalesce(s.name, 'agent-' || s.id)`
	sessionColumns = `s.id, ` + sessionName +
		`, s.agent IS NOT NULL, s.folder, s.title, s.active_at, s.entries, coalesce(s.place, 0), s.place_position,
		coalesce((SELECT title FROM items
		WHERE id = (SELECT item FROM entries WHERE session = s.id ORDER BY at LIMIT 1)), '')`
	currentSession = `SELECT id FROM sessions WHERE chosen_at IS NOT NULL ORDER BY chosen_at DESC LIMIT 1`
	entryColumns   = itemColumns + `, s.id, ` + sessionName +
		`, s.agent IS NOT NULL, s.folder, s.title, e.at, e.cached, e.find, e.position, e.call, e.received`
	selectEntries = `SELECT ` + entryColumns + ` FROM entries e CROSS JOIN items i ON i.id = e.item
		CROSS JOIN sessions s ON s.id = e.session `
)

func (s *Session) fields() []any {
	return []any{
		&s.ID, &s.Name, &s.Agent, &s.Folder, &s.Title, (*unixMicro)(&s.ActiveAt), &s.Entries, &s.Place, &s.PlaceOffset,
		(*maskedText)(&s.Topic),
	}
}

// maskedText reads text that is only ever listed.
type maskedText string

func (m *maskedText) Scan(value any) error {
	text, _ := value.(string)
	*m = maskedText(wire.MaskCredentials(text))
	return nil
}

func (e *Entry) fields() []any {
	return append(e.Item.fields(), &e.Session.ID, &e.Session.Name, &e.Session.Agent, &e.Session.Folder, &e.Session.Title,
		(*unixMicro)(&e.At), &e.Cached, &e.Find, &e.Offset, &e.Call, &e.Received)
}

func now() int64 { return time.Now().UnixMicro() }

// sessionOf gives who's session, starting it if need be.
func (w *txn) sessionOf(who Who) int64 {
	if who.Agent {
		id := w.number(`SELECT id FROM sessions WHERE agent = ?`, who.Session)
		if id == 0 {
			id = w.exec(`INSERT INTO sessions (agent, active_at) VALUES (?, ?)`, who.Session, now())
		}
		w.exec(`UPDATE sessions
			SET folder = coalesce(nullif(?, ''), folder), title = coalesce(nullif(?, ''), title) WHERE id = ?`,
			clean.Line(who.Folder), clean.Cut(clean.Line(who.Title), maxNameLength), id)
		return id
	}
	if id := w.number(currentSession); id != 0 {
		return id
	}
	// An agent's session may have been given the name.
	w.exec(`UPDATE sessions SET name = NULL WHERE name = ?`, FirstSession)
	return w.choose(FirstSession).ID
}

// insertEntry puts an entry on a timeline. Doing the same again only moves it to the top.
func (w *txn) insertEntry(session int64, entry Entry) {
	at, call, added := entry.At.UnixMicro(), cmp.Or(entry.Call, NewCall()), 0
	id := w.number(`SELECT id FROM entries
		WHERE item = ? AND session = ? AND find = ? AND position = ?`, entry.Item.ID, session, entry.Find, entry.Offset)
	if id != 0 {
		w.exec(`UPDATE entries SET at = ?, cached = ?, call = ? WHERE id = ?`, at, entry.Cached, call, id)
	} else {
		added = 1
		w.exec(`INSERT INTO entries (item, session, find, position, cached, at, call)
			VALUES (?, ?, ?, ?, ?, ?, ?)`, entry.Item.ID, session, entry.Find, entry.Offset, entry.Cached, at, call)
	}
	w.addReceived(session, entry)
	w.exec(`UPDATE sessions SET active_at = max(active_at, ?), entries = entries + ? WHERE id = ?`, at, added, session)
}

func (w *txn) named(name string) (session Session, found bool) {
	found = w.row(session.fields(), `SELECT `+sessionColumns+` FROM sessions s
		WHERE `+sessionName+` = ?1 COLLATE NOCASE OR agent = ?1 ORDER BY s.name IS NULL`, name)
	return session, found
}

// ownSession gives the person's session of that name, starting it if need be.
func (w *txn) ownSession(name string) Session {
	session, found := w.named(name)
	if !found {
		session = Session{Name: name, ID: w.exec(`INSERT INTO sessions (name, active_at) VALUES (?, ?)`, name, now())}
	}
	if session.Agent {
		w.fail(wire.Fail(wire.Schema, "%q is an agent's session. Choose another name.", name))
	}
	return session
}

func (w *txn) choose(name string) Session {
	session := w.ownSession(name)
	w.exec(`UPDATE sessions SET chosen_at = ?1, active_at = ?1 WHERE id = ?2`, now(), session.ID)
	return session
}

func (w *txn) checkName(typed string) string {
	name := clean.Line(typed)
	if name == "" || clean.Cut(name, maxNameLength) != name {
		w.fail(wire.Fail(wire.Schema, "A session's name takes 1 to %d characters.", maxNameLength))
	}
	return name
}

// Switch makes the named session the person's current one, starting it if it is new.
func (s Sessions) Switch(ctx context.Context, name string) (session Session, err error) {
	err = s.store.writeThrough(ctx, func(w *txn) { session = w.choose(w.checkName(name)) })
	return session, err
}

func (s Sessions) Rename(ctx context.Context, id int64, name string) error {
	return s.store.writeThrough(ctx, func(w *txn) {
		name := w.checkName(name)
		if other, taken := w.named(name); taken && other.ID != id {
			w.fail(wire.Fail(wire.Schema, "There is already a session named %q. Choose another name.", other.Name))
		}
		w.exec(`UPDATE sessions SET name = ? WHERE id = ?`, name, id)
	})
}

// Current is the person's session. Its ID is zero until something is kept in it.
func (s Sessions) Current(ctx context.Context) (Session, error) {
	return read(ctx, s.store, func(w *txn) Session {
		session := Session{Name: FirstSession}
		w.row(session.fields(), `SELECT `+sessionColumns+` FROM sessions s WHERE id = (`+currentSession+`)`)
		return session
	})
}

// Named finds a session by its name, or an agent's by its host's id or name for it.
func (s Sessions) Named(ctx context.Context, name string) (Session, error) {
	return read(ctx, s.store, func(w *txn) Session {
		session, found := w.named(clean.Line(name))
		found = found || w.row(session.fields(), `SELECT `+sessionColumns+` FROM sessions s
			WHERE title = ? COLLATE NOCASE AND title != '' ORDER BY active_at DESC`, clean.Line(name))
		if !found {
			w.fail(wire.Fail(wire.Schema, "There is no session named %q. See them with: forage library list", name))
		}
		return session
	})
}

// Everything is the limit that leaves nothing out.
const Everything = -1

// List lists sessions, the most recently active first.
func (s Sessions) List(ctx context.Context, limit int) ([]Session, error) {
	return read(ctx, s.store, func(w *txn) []Session {
		return list(w, (*Session).fields, `SELECT `+sessionColumns+` FROM sessions s ORDER BY active_at DESC LIMIT ?`, limit)
	})
}

// Timeline lists a session's entries, or with session zero everyone's, newest first.
func (s History) Timeline(ctx context.Context, session int64, limit int) ([]Entry, error) {
	return read(ctx, s.store, func(w *txn) []Entry { return w.timeline(session, limit) })
}

func (w *txn) timeline(session int64, limit int) []Entry {
	if session == 0 {
		return list(w, (*Entry).fields, selectEntries+`ORDER BY e.at DESC LIMIT ?`, limit)
	}
	return list(w, (*Entry).fields, selectEntries+`WHERE e.session = ? ORDER BY e.at DESC LIMIT ?`, session, limit)
}

// Recent lists the person's latest queries (Search), questions (Answer) or URLs (Page), newest first, each once.
func (s History) Recent(ctx context.Context, kind Kind) (titles []string) {
	all, _ := read(ctx, s.store, func(w *txn) []string {
		return list(w, scalar[string], `SELECT iif(i.kind = 'page', i.url, i.title) FROM entries e
			CROSS JOIN sessions s ON s.id = e.session CROSS JOIN items i ON i.id = e.item
			WHERE s.agent IS NULL AND `+kind.condition()+` ORDER BY e.at DESC LIMIT 200`)
	})
	for _, title := range all {
		if !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return titles
}

// SetPlace notes where the person is reading, for their session to resume there. The page is
// known by its ID or else its URL; one that is not kept leaves no trace.
func (s Bookmarks) SetPlace(ctx context.Context, page Item, offset int) error {
	return s.store.write(ctx, func(w *txn) {
		session := w.sessionOf(Who{})
		if page.ID == 0 {
			page, _ = w.lastSeen(session, page.URL, anyItem)
		}
		w.exec(`UPDATE sessions SET place = ?1, place_position = ?2
			WHERE id = ?3 AND EXISTS (SELECT 1 FROM items WHERE id = ?1)`, page.ID, offset, session)
	})
}

// lastSeen is the copy of a page that a session read last, or else the newest, without its Body.
func (w *txn) lastSeen(session int64, url string, accept func(Item) bool) (page Item, seen bool) {
	latest := int64(-1)
	for _, other := range w.copies(Page, providers.URLKey(url)) {
		at := w.number(`SELECT max(at) FROM entries WHERE item = ? AND session = ?`, other.ID, session)
		if at > latest && accept(other) {
			page, latest = other, at
		}
	}
	return page, latest > 0
}

func anyItem(Item) bool { return true }

// Reading is the copy of a page that who's session saw last, of those that accept takes.
func (s *Store) Reading(ctx context.Context, who Who, url string, accept func(Item) bool) (page Item, found bool) {
	s.awaitBacklog(ctx)
	s.readBestEffort(ctx, func(w *txn) {
		session := w.number(currentSession)
		if who.Agent {
			session = w.number(`SELECT id FROM sessions WHERE agent = ?`, who.Session)
		}
		page, found = w.lastSeen(session, url, accept)
		found = found && w.load(&page)
	})
	return page, found
}
