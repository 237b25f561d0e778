-- The patterns that people rejected as signs of a list's members.
CREATE TABLE banned_patterns (
    list TEXT NOT NULL REFERENCES lists ON DELETE CASCADE ON UPDATE CASCADE,
    pattern TEXT NOT NULL,
    PRIMARY KEY (list, pattern)
);
