-- Version 3 of the store keeps one copy of a body, and adds members and receipts.

-- Each run up to this position has expired. One that a peer is still owed stays, unreadable.
ALTER TABLE counter ADD COLUMN expired INTEGER NOT NULL DEFAULT 0;
UPDATE counter SET expired = (SELECT coalesce(max(expired), 0) FROM conversation);
REPLACE INTO epoch SELECT position + 1, random() FROM counter;

-- The position of the last of these identities, whose messages follow one another.
ALTER TABLE identity_log ADD COLUMN last INTEGER;
ALTER TABLE identity ADD COLUMN position INTEGER;

-- A set of peers: their origins in order, with commas between. No id is used twice.
CREATE TABLE audience (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  hash BLOB NOT NULL UNIQUE,
  peers TEXT NOT NULL
) STRICT;
-- It goes with the last dispatch that names it, unless a run has: a message's audience is kept with
-- its leaf, for ever. The count is apart, as the row can be long.
CREATE TABLE audience_use (id INTEGER PRIMARY KEY, uses INTEGER NOT NULL) STRICT;
CREATE TRIGGER audience_added AFTER INSERT ON audience BEGIN
  INSERT INTO audience_use VALUES (new.id, 0);
END;
CREATE TRIGGER audience_unused AFTER UPDATE ON audience_use WHEN new.uses = 0 BEGIN
  DELETE FROM audience WHERE id = new.id;
  DELETE FROM audience_use WHERE id = new.id;
END;

CREATE TABLE member_list (
  conversation BLOB PRIMARY KEY,
  listed INTEGER NOT NULL,  -- 0 if there is only a via
  relay INTEGER NOT NULL,
  via TEXT
) STRICT, WITHOUT ROWID;
CREATE TABLE member (
  conversation BLOB NOT NULL,
  origin TEXT NOT NULL,
  PRIMARY KEY (conversation, origin)
) STRICT, WITHOUT ROWID;

-- Who has written what is published, and how much of the store that takes.
CREATE TABLE author (
  id INTEGER PRIMARY KEY,
  origin TEXT NOT NULL UNIQUE,
  bytes INTEGER NOT NULL DEFAULT 0,
  purge_after INTEGER NOT NULL DEFAULT 0,  -- its runs between these two are still to be purged
  purge_through INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A piece opens with its origin: a tag, the length in one byte or from 128 on in two, and the text.
-- With its key, the copy below needs no sorting, which would put every body in a temporary file.
CREATE TEMP TABLE written (position INTEGER PRIMARY KEY, origin TEXT);
INSERT INTO written
  SELECT position, CAST(substr(head, 3 + (size >= 128), size) AS TEXT) AS origin
  FROM (SELECT position, substr(piece, 1, 258) AS head,
      16 * instr('123456789ABCDEF', substr(hex(substr(piece, 2, 1)), 1, 1))
      + instr('123456789ABCDEF', substr(hex(substr(piece, 2, 1)), 2, 1)) AS size
    FROM run);
INSERT INTO author (origin) SELECT DISTINCT origin FROM written;

ALTER TABLE run RENAME TO run_1;
DROP INDEX run_by_conversation;
CREATE TABLE run (
  position INTEGER PRIMARY KEY,  -- of its last message
  conversation BLOB NOT NULL,
  count INTEGER NOT NULL,
  at INTEGER NOT NULL,           -- when it was published
  waited INTEGER NOT NULL,       -- for how long before that it was in an inbox
  root INTEGER NOT NULL,
  author INTEGER NOT NULL,
  audience INTEGER,              -- whom this node sent it to; null if it did not send it
  size INTEGER NOT NULL,         -- what its author is charged
  form INTEGER NOT NULL,         -- as StoredRun.Form has it; only 0 has a root
  piece BLOB NOT NULL
) STRICT;
INSERT INTO run
  SELECT position, conversation, count, at, 0, root, author.id, NULL, length(piece) + 128, 0, piece
  FROM written CROSS JOIN run_1 USING (position) CROSS JOIN author USING (origin)
  ORDER BY written.position;
DROP TABLE run_1;
DROP TABLE written;
CREATE INDEX run_by_conversation ON run (conversation);
UPDATE author SET bytes = total FROM (SELECT author, sum(size) AS total FROM run GROUP BY author)
  WHERE id = author;

-- A root goes with the last run or receipt that is under it.
DROP INDEX root_by_use;
ALTER TABLE root RENAME COLUMN used TO uses;
UPDATE root SET uses = 0;
UPDATE root SET uses = total FROM (SELECT root AS under, count(*) AS total
  FROM (SELECT root FROM run UNION ALL SELECT root FROM receipt) GROUP BY root) WHERE id = under;
DELETE FROM root WHERE uses = 0;

-- A run that this node sent, and that a peer did not keep.
CREATE TABLE refusal (
  run INTEGER NOT NULL,
  peer TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (run, peer)
) STRICT, WITHOUT ROWID;
-- What a peer had not acknowledged when it was removed.
CREATE TABLE abandoned (
  peer TEXT NOT NULL,
  through INTEGER NOT NULL,
  after INTEGER NOT NULL,
  PRIMARY KEY (peer, through)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER run_added AFTER INSERT ON run WHEN new.audience NOT NULL BEGIN
  UPDATE audience_use SET uses = uses + 1 WHERE id = new.audience;
END;
CREATE TRIGGER run_dropped AFTER DELETE ON run BEGIN
  UPDATE root SET uses = uses - 1 WHERE id = old.root;
  DELETE FROM root WHERE id = old.root AND uses = 0;
  UPDATE author SET bytes = bytes - old.size WHERE id = old.author;
  DELETE FROM refusal WHERE run = old.position;
END;
CREATE TRIGGER receipt_dropped AFTER DELETE ON receipt BEGIN
  UPDATE root SET uses = uses - 1 WHERE id = old.root;
  DELETE FROM root WHERE id = old.root AND uses = 0;
END;

-- What is to go to an audience, in one of five forms: the runs at its own positions, a stretch of
-- a conversation's history, a bundle that no conversation here holds, seals, or an erasure.
CREATE TABLE dispatch (
  position INTEGER PRIMARY KEY,      -- of its last message
  count INTEGER NOT NULL,            -- 0 for a history, seals or an erasure
  span INTEGER,                      -- its positions, if it is several that have been joined
  bytes INTEGER NOT NULL,
  audience INTEGER NOT NULL,
  at INTEGER NOT NULL,
  kept_from INTEGER,                 -- when a peer acknowledged it late
  own_key INTEGER,                   -- null unless it was sent from here
  author TEXT,                       -- a relay leaves these two out of the audience
  carrier TEXT,
  author_key INTEGER,                -- what the runs that a relay passes on are under
  conversation BLOB,                 -- these three are a history
  after INTEGER,
  through INTEGER,
  sequence INTEGER,                  -- with after and through as the numbers of its blocks
  bundle BLOB                        -- or an erasure, as a note
) STRICT;
CREATE INDEX dispatch_of_history ON dispatch (conversation) WHERE conversation IS NOT NULL;
CREATE TRIGGER dispatch_added AFTER INSERT ON dispatch BEGIN
  UPDATE audience_use SET uses = uses + 1 WHERE id = new.audience;
END;
-- An author is charged for a bundle of its own that a relay holds.
CREATE TRIGGER dispatch_dropped AFTER DELETE ON dispatch BEGIN
  UPDATE audience_use SET uses = uses - 1 WHERE id = old.audience;
  UPDATE author SET bytes = bytes - old.bytes WHERE origin = old.author AND old.author_key IS NULL;
END;

-- Version 1 had a copy for each peer, and counted each peer's messages apart. Each peer's now get
-- a stretch of the counter. These rows are in no order of time, so kept_from says when each is due.
ALTER TABLE outlet RENAME TO outlet_1;
CREATE TEMP TABLE stretch AS
  SELECT peer, (SELECT position FROM counter) + sum(head) OVER (ORDER BY peer) - head AS base
  FROM outlet_1;
INSERT INTO audience (hash, peers) SELECT DISTINCT CAST(peer AS BLOB), peer FROM outbox;
INSERT INTO dispatch (position, count, bytes, audience, at, kept_from, own_key, bundle)
  SELECT base + position,
    position - coalesce((SELECT max(position) FROM outbox AS earlier
      WHERE earlier.peer = outbox.peer AND earlier.position < outbox.position), dropped),
    size, audience.id, 0, at, own_key, bundle
  FROM outbox JOIN stretch USING (peer) JOIN outlet_1 USING (peer)
    JOIN audience ON audience.hash = CAST(peer AS BLOB);

-- A peer's place among the dispatches.
CREATE TABLE outlet (
  peer TEXT PRIMARY KEY,
  head INTEGER NOT NULL,                      -- its newest dispatch
  acknowledged INTEGER NOT NULL DEFAULT 0,    -- these two are an OutboxPlace
  within INTEGER NOT NULL DEFAULT 0,
  quiet INTEGER NOT NULL DEFAULT 0,           -- none after acknowledged and up to here is its own
  dropped INTEGER NOT NULL DEFAULT 0,         -- its newest that is no longer kept
  dropped_1 INTEGER NOT NULL DEFAULT 0,       -- the same, as version 1 counted
  messages INTEGER NOT NULL DEFAULT 0,        -- these two are unacknowledged, without histories
  bytes INTEGER NOT NULL DEFAULT 0,
  salt INTEGER NOT NULL DEFAULT (random()),   -- goes into its batches' ids
  stale TEXT NOT NULL DEFAULT '',             -- the own keys that it did not take on its last link
  last_id TEXT NOT NULL DEFAULT ''            -- in hex, of the last batch that it acknowledged
) STRICT, WITHOUT ROWID;
INSERT INTO outlet (peer, head, acknowledged, dropped_1, messages, bytes, last_id)
  SELECT peer, base + head, base + acknowledged, dropped, head - acknowledged, waiting_bytes,
    iif(acknowledged = 0, '', printf('%016x%016x', acknowledged, coalesce((SELECT tag FROM outbox
      WHERE outbox.peer = outlet_1.peer AND position = acknowledged), dropped_tag)))
  FROM outlet_1 JOIN stretch USING (peer);
UPDATE counter SET position = position + (SELECT coalesce(sum(head), 0) FROM outlet_1);
DROP TABLE outbox;
DROP TABLE outlet_1;
DROP TABLE stretch;
