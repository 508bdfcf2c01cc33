-- The cache: what the site said about using a copy again, and whether the page was found gone since

ALTER TABLE items ADD COLUMN caching TEXT NOT NULL DEFAULT ''; -- JSON
ALTER TABLE items ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;
CREATE INDEX items_searches ON items(id) WHERE kind = 'search';

-- A collection has up to three versions: the current one (0), an update that is being staged (1),
-- and the one before the last update (-1). Only the current one's pages have items.collection.

ALTER TABLE collections ADD COLUMN staged_rules TEXT;
ALTER TABLE collections ADD COLUMN previous_rules TEXT;
ALTER TABLE collections ADD COLUMN previous_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE collections ADD COLUMN run INTEGER NOT NULL DEFAULT 0; -- the one crawl that may write

CREATE TABLE versioned_urls (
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
	version INTEGER NOT NULL DEFAULT 0,
	UNIQUE (key, collection, version)
);
INSERT INTO versioned_urls SELECT *, 0 FROM collection_urls;
DROP TABLE collection_urls;
ALTER TABLE versioned_urls RENAME TO collection_urls;
CREATE INDEX collection_urls_collection ON collection_urls(collection, version);
CREATE INDEX collection_urls_item ON collection_urls(item) WHERE item IS NOT NULL;
