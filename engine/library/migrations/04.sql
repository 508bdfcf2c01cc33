-- Search by meaning. Vectors are derived from a page's text, and go with it.

-- A search reads all of this table, so its rows are narrow.
CREATE TABLE page_vectors (
	item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
	edition INTEGER NOT NULL, -- a hash of the model and of how it is used
	unread INTEGER NOT NULL, -- the bytes at the end of the text that the model has yet to read
	summary BLOB -- the item's id and the signs of its mean vector; NULL if it has no units
);

CREATE TABLE unit_vectors (
	item INTEGER PRIMARY KEY REFERENCES page_vectors ON DELETE CASCADE,
	checksum INTEGER NOT NULL, -- of both rows, and of the item's digest
	units BLOB
);
