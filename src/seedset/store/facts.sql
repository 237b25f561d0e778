-- The relations that `learn` was taught.
CREATE TABLE relations (
    name TEXT PRIMARY KEY,
    lesson TEXT NOT NULL,  -- a JSON object: the examples, sentence and lists that it was given
    model BLOB NOT NULL,  -- safetensors
    results TEXT NOT NULL  -- a JSON array: what the last `learn` found
);

-- What `extract` found in each source that it has finished.
CREATE TABLE statements (
    finder TEXT NOT NULL,  -- a learned relation's name, or '' for the built-in ones
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    version TEXT NOT NULL,  -- of the model that found them
    found TEXT NOT NULL,  -- a JSON array
    PRIMARY KEY (finder, source)
);
CREATE INDEX statements_by_source ON statements (source);

-- People's decisions, keyed by text.
CREATE TABLE fact_decisions (
    subject_key TEXT NOT NULL,
    relation TEXT NOT NULL,
    object_key TEXT NOT NULL,
    subject TEXT NOT NULL,
    object TEXT NOT NULL,
    accepted INTEGER NOT NULL,
    PRIMARY KEY (relation, subject_key, object_key)
);

CREATE TABLE merged_names (
    key TEXT PRIMARY KEY,
    alias TEXT NOT NULL,
    name TEXT NOT NULL  -- the name that it goes by
);

-- In this document, the name means another entity than elsewhere.
CREATE TABLE split_names (
    key TEXT NOT NULL,
    doc TEXT NOT NULL,
    name TEXT NOT NULL,
    new_name TEXT NOT NULL,
    PRIMARY KEY (key, doc)
);
