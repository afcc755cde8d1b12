"""The tables of an index.

Invariant: a symbol's row id is its file's id shifted left by `SLOT_BITS`, plus a slot that the
symbol keeps for as long as its public id stays the same. So edges from other files survive an
edit, and everything of one file is one range of ids. Slot 0 is the file's own symbol. Row ids
depend on the history of edits: no answer may show them or be ordered by them.
"""

from enum import IntEnum

from cgd.facts import Edge

SLOT_BITS = 20
SLOT_MASK = (1 << SLOT_BITS) - 1


class EdgeKind(IntEnum):
    """As stored in `edges.kind`; the public name is the member's, in lower case."""

    CALLS = Edge.CALLS
    INSTANTIATES = Edge.INSTANTIATES
    IMPORTS = Edge.IMPORTS
    EXTENDS = Edge.EXTENDS
    IMPLEMENTS = Edge.IMPLEMENTS
    OVERRIDES = Edge.OVERRIDES
    REFERENCES = Edge.REFERENCES


TABLES = """
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;  -- 'format', 'reading', 'changed_at'.

-- Every listed file, source or not.
CREATE TABLE files(
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,                 -- The path's last part.
    stamp INTEGER NOT NULL,
    language TEXT,                      -- NULL: of no supported language.
    family TEXT,                        -- Shared by the languages that can call each other.
    readable INTEGER NOT NULL,          -- False for what must not be opened, such as a link out of the workspace.
    indexed INTEGER NOT NULL,           -- Whether it has facts and symbols.
    problem TEXT,                       -- Why it is left out, or what is wrong in it if it is indexed.
    hash BLOB,                          -- `content_hash` of its bytes, if they were read.
    lines INTEGER NOT NULL,
    is_test INTEGER NOT NULL,
    runs INTEGER NOT NULL,              -- Of `facts.Runs`.
    symbols INTEGER NOT NULL,           -- Not counting the file's own.
    words INTEGER NOT NULL              -- In all its symbols' bodies.
);
-- `slots` has each symbol's slot, `guards` is a msgpack list of `Guard`, and `facts` is the rest, in zstd.
CREATE TABLE facts(file INTEGER PRIMARY KEY, slots BLOB NOT NULL, guards BLOB NOT NULL, facts BLOB NOT NULL);
CREATE TABLE published(space TEXT, name TEXT, file INTEGER, PRIMARY KEY(space, name, file)) WITHOUT ROWID;

-- The outcome of linking an indexed file. Calls are counted by where they lead.
CREATE TABLE links(
    file INTEGER PRIMARY KEY,
    linked INTEGER NOT NULL,
    open INTEGER NOT NULL,
    external INTEGER NOT NULL,
    edges INTEGER NOT NULL,
    problem TEXT,                       -- Why all its calls were left open, or its routes not read.
    dependencies BLOB NOT NULL
);

-- The public id is the path for a file's own symbol, and otherwise path || '#' || local_id.
CREATE TABLE symbols(
    id INTEGER PRIMARY KEY,
    local_id TEXT NOT NULL,
    name TEXT NOT NULL,
    container TEXT,
    parent INTEGER,                     -- The symbol that it is written in; NULL for a file.
    kind TEXT NOT NULL,
    start_line INTEGER NOT NULL,
    end_line INTEGER NOT NULL,
    name_line INTEGER NOT NULL,
    signature TEXT NOT NULL,
    doc TEXT NOT NULL,
    is_test INTEGER NOT NULL,           -- A test in a file that `files.is_test` does not cover.
    words INTEGER NOT NULL,             -- In its body, as `symbol_text` holds it.
    digest INTEGER NOT NULL             -- Of its body, to tell whether an edit changed it.
);

-- An edge belongs to the file of its source. `place` tells apart those of one line, in their order.
CREATE TABLE edges(
    source INTEGER, line INTEGER, place INTEGER, kind INTEGER, target INTEGER,
    manner INTEGER NOT NULL,            -- One of `facts.Manner`.
    PRIMARY KEY(source, line, place, kind, target)
) WITHOUT ROWID;
CREATE TABLE open_calls(
    source INTEGER, line INTEGER, place INTEGER, name TEXT,
    PRIMARY KEY(source, line, place, name)
) WITHOUT ROWID;
-- The calls that reach beyond the process. `model_id` is a public id; `turn` counts the line's edges before it.
CREATE TABLE effects(
    source INTEGER, line INTEGER, place INTEGER, turn INTEGER NOT NULL, kind TEXT NOT NULL, action TEXT NOT NULL,
    model TEXT, model_id TEXT, name TEXT NOT NULL,
    PRIMARY KEY(source, line, place)
) WITHOUT ROWID;
-- The roles that a library's base, decorator or function gives. Others are worked out when asked for.
CREATE TABLE roles(symbol INTEGER PRIMARY KEY, role TEXT NOT NULL, evidence TEXT NOT NULL);

-- The frameworks that each file imports.
CREATE TABLE frameworks(name TEXT, file INTEGER, PRIMARY KEY(name, file)) WITHOUT ROWID;
-- What a file declares, as a msgpack `Plan`, and a JSON list of its endpoints' `Lines`.
CREATE TABLE route_plans(file INTEGER PRIMARY KEY, plan BLOB NOT NULL, lines TEXT NOT NULL);
-- Assembled from all the plans. Symbols are named by their public ids.
CREATE TABLE routes(
    method TEXT NOT NULL,
    path TEXT NOT NULL,
    pattern TEXT NOT NULL,              -- The path, with marks on optional and repeated parameters.
    handler TEXT,
    middleware TEXT NOT NULL,           -- A JSON list.
    framework TEXT NOT NULL,
    source TEXT NOT NULL,               -- The symbol that it is declared in.
    file INTEGER NOT NULL,
    place INTEGER NOT NULL,             -- In that file's `route_plans.lines`.
    is_test INTEGER NOT NULL
);

-- Text made by `words.searchable`. A symbol's body is its lines, less those of its members.
CREATE VIRTUAL TABLE symbol_text USING fts5(
    name, about, body, path, content='', contentless_delete=1, tokenize='porter unicode61'
);  -- rowid: symbols.id; about: signature and doc; path: only for a file's own symbol.
CREATE VIRTUAL TABLE occurrences USING fts5vocab(symbol_text, instance);  -- One row for each use of a word.
"""

# Made after a first index's rows are in, which is quicker than keeping them in step.
INDEXES = """
CREATE INDEX files_by_name ON files(name);
CREATE INDEX published_by_file ON published(file);
CREATE INDEX frameworks_by_file ON frameworks(file);
CREATE INDEX symbols_by_name ON symbols(name COLLATE NOCASE);
"""
LINK_INDEXES = """
CREATE INDEX edges_by_target ON edges(target, manner);
CREATE INDEX open_calls_by_name ON open_calls(name);
CREATE INDEX routes_by_symbol ON routes(coalesce(handler, source));
CREATE INDEX routes_with_middleware ON routes(middleware) WHERE instr(middleware, '#');
"""
