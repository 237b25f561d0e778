-- The score that a term had when someone accepted or rejected it, in the order of the answers.
CREATE TABLE list_answers (
    step INTEGER PRIMARY KEY,
    list TEXT NOT NULL,
    key TEXT NOT NULL,
    score REAL NOT NULL,
    UNIQUE (list, key),
    FOREIGN KEY (list, key) REFERENCES list_decisions (list, key) ON DELETE CASCADE ON UPDATE CASCADE
);
