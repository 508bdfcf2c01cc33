-- Identity

ALTER TABLE items ADD COLUMN parent INTEGER REFERENCES items ON DELETE SET NULL;
ALTER TABLE items ADD COLUMN extractor INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN call INTEGER NOT NULL DEFAULT 0;
CREATE INDEX items_parent ON items(parent) WHERE parent IS NOT NULL;

-- Format 1 knew the parts of one search only by their title and time.
UPDATE entries SET call = id;
UPDATE entries SET call = (
	SELECT min(other.id) FROM entries other CROSS JOIN items part ON part.id = other.item
	WHERE other.session = entries.session AND other.at BETWEEN entries.at - 30000000 AND entries.at + 30000000
		AND part.kind = 'search' AND part.title = i.title AND part.provider != 'library'
		AND (other.id = entries.id OR part.provider != i.provider)
) FROM items i WHERE i.id = entries.item AND i.kind = 'search' AND i.provider != 'library';

UPDATE items SET parent = (
	SELECT max(answer.id) FROM items answer WHERE answer.kind = 'answer' AND answer.title = items.title AND answer.id < items.id
) WHERE pinned = 'answer';

-- The order of pins, what an agent received, and where it worked

ALTER TABLE items ADD COLUMN rank INTEGER NOT NULL DEFAULT 0;
UPDATE items SET rank = id WHERE kind = 'pin';
ALTER TABLE entries ADD COLUMN received TEXT NOT NULL DEFAULT ''; -- byte ranges, as JSON
ALTER TABLE sessions ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN title TEXT NOT NULL DEFAULT ''; -- the host's name for it

-- Where the person stopped reading, and the pages left open

CREATE TABLE places (
	item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
	offset INTEGER NOT NULL,
	query INTEGER NOT NULL, -- a hash
	at INTEGER NOT NULL
);

CREATE TABLE open_pages (
	app TEXT NOT NULL,
	position INTEGER NOT NULL,
	item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
	shown INTEGER NOT NULL,
	at INTEGER NOT NULL,
	PRIMARY KEY (app, position)
);
CREATE INDEX open_pages_item ON open_pages(item);

-- Collections

CREATE TABLE collections (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL UNIQUE COLLATE NOCASE,
	root TEXT NOT NULL,
	rules TEXT NOT NULL, -- JSON
	private TEXT NOT NULL DEFAULT '',
	pages INTEGER NOT NULL DEFAULT 0,
	bytes INTEGER NOT NULL DEFAULT 0,
	updated_at INTEGER NOT NULL DEFAULT 0,
	unfinished INTEGER NOT NULL DEFAULT 1
);

-- Every address that a crawl has met. The pending ones are its queue.
CREATE TABLE collection_urls (
	id INTEGER PRIMARY KEY,
	collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
	key TEXT NOT NULL,
	url TEXT NOT NULL,
	pending INTEGER NOT NULL DEFAULT 1,
	repeats INTEGER NOT NULL DEFAULT 0,
	item INTEGER REFERENCES items ON DELETE SET NULL,
	same_as TEXT NOT NULL DEFAULT '', -- the key that it redirects to or repeats
	etag TEXT NOT NULL DEFAULT '',
	modified TEXT NOT NULL DEFAULT '',
	fingerprint TEXT NOT NULL DEFAULT '',
	problem TEXT NOT NULL DEFAULT '',
	UNIQUE (key, collection)
);
CREATE INDEX collection_urls_collection ON collection_urls(collection);
CREATE INDEX collection_urls_item ON collection_urls(item) WHERE item IS NOT NULL;

ALTER TABLE items ADD COLUMN collection INTEGER REFERENCES collections;
CREATE INDEX items_collection ON items(collection) WHERE collection IS NOT NULL;
CREATE INDEX items_history ON items(used_at, bytes) WHERE collection IS NULL;

CREATE TRIGGER count_kept AFTER UPDATE OF collection ON items BEGIN
	UPDATE collections SET pages = pages - 1, bytes = bytes - old.bytes WHERE id = old.collection;
	UPDATE collections SET pages = pages + 1, bytes = bytes + new.bytes WHERE id = new.collection;
END;

-- Search by section. The indexes hold no text of their own, only terms.

CREATE TABLE sections (
	id INTEGER PRIMARY KEY, -- item << 16 | number; also the rowid in heading_words and text_words
	start INTEGER NOT NULL,
	length INTEGER NOT NULL,
	heading TEXT NOT NULL,
	fragment TEXT NOT NULL
);

DROP TABLE pin_words;
DROP TABLE title_words;
DROP TABLE text_words;
DROP TABLE search_words;
CREATE VIRTUAL TABLE pin_words USING fts5(head, body, content='', contentless_delete=1, tokenize="ascii tokenchars '_+-*/<>=~!@#%^&|?:$'");
CREATE VIRTUAL TABLE search_words USING fts5(head, body, content='', contentless_delete=1, tokenize="ascii tokenchars '_+-*/<>=~!@#%^&|?:$'");
CREATE VIRTUAL TABLE heading_words USING fts5(title, heading, other, content='', contentless_delete=1, tokenize="ascii tokenchars '_+-*/<>=~!@#%^&|?:$'");
CREATE VIRTUAL TABLE text_words USING fts5(heading, context, body, links, content='', contentless_delete=1, tokenize="ascii tokenchars '_+-*/<>=~!@#%^&|?:$'");
CREATE VIRTUAL TABLE text_terms USING fts5vocab(text_words, row);

-- Items up to this id wait to be indexed.
ALTER TABLE state ADD COLUMN unindexed INTEGER NOT NULL DEFAULT 0;
UPDATE state SET unindexed = (SELECT coalesce(max(id), 0) FROM items);

-- The indexes that still hold words of deleted text.
CREATE TABLE unscrubbed (name TEXT PRIMARY KEY, started INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
