-- What format 2 adds to format 1. A study that needs none of it stays at format 1.

ALTER TABLE study ADD method TEXT NOT NULL DEFAULT 'ruler' CHECK (method IN ('ruler', 'columns'));
ALTER TABLE study ADD planned INTEGER CHECK (planned > 0);  -- the budget before any extension

-- Pairs that were drawn at random from those that the learner flagged for one model.
CREATE TABLE confirmations (
    number     INTEGER PRIMARY KEY,
    time       TEXT    NOT NULL,
    simulation INTEGER REFERENCES simulations,  -- NULL if they are for a person to answer
    scores     TEXT    NOT NULL,  -- a digest of the model's scores
    margin     REAL    NOT NULL,
    lipschitz  REAL    NOT NULL,
    flagged    INTEGER NOT NULL,  -- so many were flagged,
    examined   INTEGER NOT NULL,  -- of so many pairs,
    is_census  INTEGER NOT NULL,  -- which were all the pairs, or else a random sample
    pairs      TEXT    NOT NULL,  -- a JSON list of pairs of ids, in the order to ask
    planned    INTEGER NOT NULL,  -- how many of them were queued at first
    queued     INTEGER NOT NULL,  -- and how many by now
    experts    TEXT    NOT NULL   -- a JSON list of those who get them in turn; null: the shared queue
);

ALTER TABLE answers ADD purpose TEXT;  -- teaching, held-out or confirming; under the ruler, common or NULL
ALTER TABLE answers ADD confirmation INTEGER REFERENCES confirmations;
-- Whether the question came from the shared queue, from the expert's own, or from elsewhere.
ALTER TABLE answers ADD source TEXT NOT NULL DEFAULT 'shared'
    CHECK (source IN ('shared', 'own', 'imported'));

-- Each time that the auditor set an expert aside, or brought them back. Rows are only ever added.
CREATE TABLE rulings (
    number   INTEGER PRIMARY KEY,
    time     TEXT    NOT NULL,
    who      TEXT    NOT NULL,  -- the expert
    is_aside INTEGER NOT NULL,
    asked    INTEGER NOT NULL,  -- how many questions people had answered by then
    reason   TEXT    NOT NULL
);

-- What the experts are told. The last row holds, and the earlier ones say what held before.
CREATE TABLE wordings (
    number INTEGER PRIMARY KEY,
    time   TEXT    NOT NULL,
    task   TEXT    NOT NULL,  -- what the people are compared for
    labels TEXT    NOT NULL,  -- a JSON object, from a column's name to what is shown for it
    units  TEXT    NOT NULL   -- the same, to its unit
);

-- The experts' private links.
CREATE TABLE invitations (
    number  INTEGER PRIMARY KEY,
    time    TEXT    NOT NULL,
    who     TEXT    NOT NULL,
    address TEXT    NOT NULL,         -- of the page
    digest  TEXT    NOT NULL UNIQUE,  -- SHA-256 of the link's secret, which is never stored
    revoked TEXT                      -- when, or NULL while the link works
);
