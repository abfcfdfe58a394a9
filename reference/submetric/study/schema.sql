-- Format 1 of a study file. Rows of `answers` and `undos` are only ever added.

CREATE TABLE study (
    key       TEXT    NOT NULL,  -- tells this study from another at the same path
    created   TEXT    NOT NULL,  -- times are ISO 8601, in UTC
    id_column TEXT    NOT NULL,
    seed      INTEGER NOT NULL CHECK (typeof(seed) = 'integer' AND seed >= 0),
    budget    INTEGER NOT NULL CHECK (typeof(budget) = 'integer' AND budget > 0)
);

CREATE TABLE columns (
    place     INTEGER PRIMARY KEY,
    name      TEXT    NOT NULL UNIQUE,
    sensitive INTEGER NOT NULL
);

CREATE TABLE people (
    place INTEGER PRIMARY KEY,
    id    TEXT    NOT NULL UNIQUE,
    cells TEXT    NOT NULL  -- a JSON list of texts, in the order of `columns`
);

CREATE TABLE simulations (
    number INTEGER PRIMARY KEY,
    digest TEXT    NOT NULL,  -- of the distances that were answered from
    scale  REAL    NOT NULL,  -- what the matrix was divided by
    flip   REAL    NOT NULL,
    noise  REAL    NOT NULL,
    seed   INTEGER NOT NULL,
    budget INTEGER NOT NULL
);

CREATE TABLE answers (
    number     INTEGER PRIMARY KEY,
    time       TEXT    NOT NULL,
    who        TEXT    NOT NULL,
    question   TEXT    NOT NULL,  -- a JSON list of one or two pairs of ids, representatives first
    shown      TEXT    NOT NULL,  -- the same pairs, in the order that the expert saw
    reply              NOT NULL,  -- a distance; first, second or too-close, as shown; or skip
    hidden     INTEGER NOT NULL,  -- whether the sensitive columns were left out
    simulation INTEGER REFERENCES simulations  -- NULL for a person's answer
);

CREATE TABLE undos (
    number INTEGER PRIMARY KEY,
    time   TEXT    NOT NULL,
    who    TEXT    NOT NULL,
    answer INTEGER NOT NULL UNIQUE REFERENCES answers
);
