-- A source is a distinct text. Documents with the same text share one.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    -- The hash with white space evened out. Sources that share it are copies, and count once.
    fingerprint TEXT NOT NULL,
    segment INTEGER NOT NULL REFERENCES segments,
    length INTEGER NOT NULL
);
CREATE INDEX sources_by_fingerprint ON sources (fingerprint, hash, length);
CREATE INDEX sources_by_segment ON sources (segment);

CREATE TABLE texts (
    source INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    text TEXT NOT NULL
);
CREATE VIRTUAL TABLE search USING fts5 (text, content=texts, content_rowid=source);

CREATE TABLE documents (
    name TEXT PRIMARY KEY,
    source INTEGER NOT NULL REFERENCES sources,
    origin TEXT NOT NULL,  -- the absolute path of the file that it came from
    metadata TEXT NOT NULL  -- a JSON object
);
CREATE INDEX documents_by_source ON documents (source);
CREATE INDEX documents_by_origin ON documents (origin);

-- The tokens and term mentions of the sources that were analysed together, as safetensors.
CREATE TABLE segments (
    id INTEGER PRIMARY KEY,
    arrays BLOB NOT NULL
);

-- The files that were read whole. `add` passes over one that still has its stamp.
CREATE TABLE files (
    origin TEXT PRIMARY KEY,
    stamp TEXT NOT NULL  -- a hash of its name, size and times, and of the documents that it gave
);

CREATE TABLE skipped (
    origin TEXT NOT NULL,
    place TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (origin, place)
);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Anything that can be computed again. A row with a source goes when the source does.
CREATE TABLE cache (
    kind TEXT NOT NULL,  -- what it is, and the model that made it
    key TEXT NOT NULL,
    source INTEGER REFERENCES sources ON DELETE CASCADE,
    value BLOB NOT NULL,
    PRIMARY KEY (kind, key)
);
CREATE INDEX cache_by_source ON cache (source) WHERE source IS NOT NULL;

-- What is computed from the whole corpus. Emptied when a source goes; outdated, but of use, when one comes.
CREATE TABLE derived (
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    revision TEXT NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (name, part)
);

CREATE TABLE lists (
    name TEXT PRIMARY KEY
);

-- People's decisions, keyed by text.
CREATE TABLE list_decisions (
    list TEXT NOT NULL REFERENCES lists ON DELETE CASCADE ON UPDATE CASCADE,
    key TEXT NOT NULL,
    term TEXT NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (list, key)
);

-- What the last `grow` of each list found.
CREATE TABLE list_results (
    list TEXT NOT NULL REFERENCES lists ON DELETE CASCADE ON UPDATE CASCADE,
    rank INTEGER NOT NULL,
    row TEXT NOT NULL,  -- a JSON object
    PRIMARY KEY (list, rank)
);
