CREATE TABLE sessions (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	agent TEXT UNIQUE, -- the host's session id; NULL for the person's
	name TEXT UNIQUE COLLATE NOCASE,
	active_at INTEGER NOT NULL,
	chosen_at INTEGER,
	entries INTEGER NOT NULL DEFAULT 0,
	place INTEGER REFERENCES items ON DELETE SET NULL,
	place_position INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_active ON sessions(active_at);
CREATE INDEX sessions_chosen ON sessions(chosen_at) WHERE chosen_at IS NOT NULL;
CREATE INDEX sessions_place ON sessions(place) WHERE place IS NOT NULL;

CREATE TABLE items (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	kind TEXT NOT NULL,
	pinned TEXT NOT NULL,
	provider TEXT NOT NULL,
	origin TEXT NOT NULL,
	key TEXT NOT NULL,
	url TEXT NOT NULL,
	url_key TEXT,
	title TEXT NOT NULL,
	note TEXT NOT NULL,
	private TEXT NOT NULL,
	source INTEGER REFERENCES items ON DELETE SET NULL,
	position INTEGER NOT NULL,
	digest BLOB NOT NULL,
	bytes INTEGER NOT NULL,
	stored_at INTEGER NOT NULL,
	used_at INTEGER NOT NULL
);
CREATE INDEX items_key ON items(key, kind, stored_at);
CREATE INDEX items_url ON items(url_key, kind, stored_at) WHERE url_key IS NOT NULL;
CREATE INDEX items_source ON items(source) WHERE source IS NOT NULL;
CREATE INDEX items_pins ON items(stored_at) WHERE kind = 'pin';

CREATE TABLE bodies (
	item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
	extra TEXT NOT NULL,
	text TEXT NOT NULL
);

CREATE TABLE entries (
	id INTEGER PRIMARY KEY,
	item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
	session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
	find TEXT NOT NULL,
	position INTEGER NOT NULL,
	cached INTEGER NOT NULL,
	at INTEGER NOT NULL,
	UNIQUE (item, session, find, position)
);
CREATE INDEX entries_session ON entries(session, at);
CREATE INDEX entries_at ON entries(at);

CREATE VIRTUAL TABLE pin_words USING fts5(head, body, content='', contentless_delete=1, tokenize="ascii tokenchars '+#*&%@$=<>~^'");
CREATE VIRTUAL TABLE title_words USING fts5(head, body, content='', contentless_delete=1, tokenize="ascii tokenchars '+#*&%@$=<>~^'");
CREATE VIRTUAL TABLE text_words USING fts5(head, body, content='', contentless_delete=1, tokenize="ascii tokenchars '+#*&%@$=<>~^'");
CREATE VIRTUAL TABLE search_words USING fts5(head, body, content='', contentless_delete=1, tokenize="ascii tokenchars '+#*&%@$=<>~^'");

CREATE TABLE limits (
	account TEXT PRIMARY KEY,
	next_slot INTEGER NOT NULL DEFAULT 0,
	spacing INTEGER NOT NULL DEFAULT 0,
	paced_until INTEGER NOT NULL DEFAULT 0,
	spent_until INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

CREATE TABLE state (revision INTEGER NOT NULL);
INSERT INTO state VALUES (0);
