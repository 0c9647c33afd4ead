-- Version 4 of the store adds sequences, seals and erasures.

-- Runs up to "unlisted" are from before seals. Those after "listed" have no loose leaves yet.
ALTER TABLE counter ADD COLUMN listed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE counter ADD COLUMN unlisted INTEGER NOT NULL DEFAULT 0;
UPDATE counter SET unlisted = (SELECT coalesce(max(position), 0) FROM run);
-- The key under which this node's own blocks are sealed, or are due to be.
ALTER TABLE counter ADD COLUMN sealing_key INTEGER;
-- A hash of the keys that were void when the runs were last reviewed, and how far that has got.
ALTER TABLE counter ADD COLUMN void_keys INTEGER NOT NULL DEFAULT 0;
ALTER TABLE counter ADD COLUMN reviewed INTEGER;
-- How many erasures may still have stray copies in the file.
ALTER TABLE counter ADD COLUMN unscrubbed INTEGER NOT NULL DEFAULT 0;

-- The leaf hashes of a run that no seal holds yet.
CREATE TABLE loose (
  position INTEGER PRIMARY KEY,  -- of the last
  conversation BLOB NOT NULL,
  origin TEXT NOT NULL,
  audience INTEGER,              -- null unless this node sent them; 0 if it does not know to whom
  at INTEGER NOT NULL,
  leaves BLOB NOT NULL
) STRICT;
CREATE INDEX loose_by_origin ON loose (conversation, origin);
CREATE INDEX loose_own ON loose (position) WHERE audience NOT NULL;
CREATE TRIGGER run_unlisted AFTER DELETE ON run BEGIN
  DELETE FROM loose
    WHERE position > old.position - old.count AND position <= old.position AND audience IS NULL;
  DELETE FROM voided WHERE position > old.position - old.count AND position <= old.position;
END;

CREATE TABLE sequence (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  conversation BLOB NOT NULL,
  origin TEXT NOT NULL,
  audience TEXT NOT NULL,
  kind INTEGER NOT NULL,             -- 0 current, 1 branch, 2 this node's for one peer
  parent INTEGER NOT NULL,           -- which has the blocks before the number "base"
  base INTEGER NOT NULL,
  size INTEGER NOT NULL,
  key_id INTEGER NOT NULL,           -- these three are of its newest seal
  time INTEGER NOT NULL,
  newest INTEGER NOT NULL,
  lacking INTEGER NOT NULL DEFAULT 0,  -- its absent leaves, and those of them that are not withheld
  missing INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX sequence_by_origin ON sequence (conversation, origin, kind, audience);
CREATE INDEX sequence_troubled ON sequence (origin) WHERE missing > 0 OR kind = 1;

-- Up to 256 leaves of a sequence, with the seal that ends at the last of them.
CREATE TABLE block (
  id INTEGER PRIMARY KEY,
  sequence INTEGER NOT NULL,
  number INTEGER NOT NULL,
  first INTEGER NOT NULL,  -- the least and greatest position of its messages, or 0
  last INTEGER NOT NULL,
  key_id INTEGER NOT NULL,
  root INTEGER NOT NULL,
  bytes INTEGER NOT NULL,  -- what its origin is charged
  seal BLOB NOT NULL,
  proof BLOB NOT NULL,
  peaks BLOB NOT NULL,     -- the sequence up to its end, as Sequence.toBytes writes it
  places BLOB NOT NULL,    -- see BlockEncoding
  leaves BLOB NOT NULL,
  UNIQUE (sequence, number)
) STRICT;
CREATE INDEX block_by_position ON block (sequence, last, first);
CREATE TRIGGER block_dropped AFTER DELETE ON block BEGIN
  UPDATE root SET uses = uses - 1 WHERE id = old.root;
  DELETE FROM root WHERE id = old.root AND uses = 0;
  UPDATE author SET bytes = bytes - old.bytes
    WHERE origin = (SELECT origin FROM sequence WHERE id = old.sequence);
  DELETE FROM due WHERE job IN (0, 1) AND block = old.id;
END;

-- A seal that a later one of its block has replaced, kept for its timestamp.
CREATE TABLE earlier (
  sequence INTEGER NOT NULL,
  number INTEGER NOT NULL,
  count INTEGER NOT NULL,  -- it holds the first so many leaves of that block
  key_id INTEGER NOT NULL,
  root INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  seal BLOB NOT NULL,
  proof BLOB NOT NULL,
  PRIMARY KEY (sequence, number, count, key_id)
) STRICT;
CREATE TRIGGER earlier_dropped AFTER DELETE ON earlier BEGIN
  UPDATE root SET uses = uses - 1 WHERE id = old.root;
  DELETE FROM root WHERE id = old.root AND uses = 0;
  UPDATE author SET bytes = bytes - old.bytes
    WHERE origin = (SELECT origin FROM sequence WHERE id = old.sequence);
END;

-- Work that a block waits for: 0 to be sealed again, 1 to have its runs brought into line with it.
CREATE TABLE due (
  job INTEGER NOT NULL,
  block INTEGER NOT NULL,
  PRIMARY KEY (job, block)
) STRICT, WITHOUT ROWID;

-- A leaf of a current sequence whose message has never come.
CREATE TABLE absent (
  high INTEGER NOT NULL,  -- these two are its identity
  low INTEGER NOT NULL,
  sequence INTEGER NOT NULL,
  place INTEGER NOT NULL,
  withheld INTEGER NOT NULL,
  PRIMARY KEY (high, low, sequence, place)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER absent_added AFTER INSERT ON absent BEGIN
  UPDATE sequence SET lacking = lacking + 1, missing = missing + 1 - new.withheld
    WHERE id = new.sequence;
END;
CREATE TRIGGER absent_dropped AFTER DELETE ON absent BEGIN
  UPDATE sequence SET lacking = lacking - 1, missing = missing - 1 + old.withheld
    WHERE id = old.sequence;
END;

-- The timestamp of a root signature that seals are under, and the time that it gives.
CREATE TABLE stamp (root INTEGER PRIMARY KEY, imprint BLOB NOT NULL, token BLOB, at INTEGER) STRICT;
CREATE INDEX stamp_wanted ON stamp (root) WHERE token IS NULL;
CREATE TRIGGER root_dropped AFTER DELETE ON root BEGIN
  DELETE FROM stamp WHERE root = old.id;
END;

-- Messages whose revocation readers have been told of.
CREATE TABLE voided (position INTEGER PRIMARY KEY) STRICT;

-- A stretch of a conversation that a peer was let in on.
CREATE TABLE recipient (
  conversation BLOB NOT NULL,
  peer TEXT NOT NULL,
  role INTEGER NOT NULL,  -- 0 it was forwarded, 1 it was a member, 2 it was relayed to
  after INTEGER NOT NULL,
  through INTEGER NOT NULL,
  PRIMARY KEY (conversation, peer, role, after)
) STRICT, WITHOUT ROWID;

-- This node's own messages that it has erased, and whether its current key has said so.
CREATE TABLE erasure (
  position INTEGER PRIMARY KEY,
  conversation BLOB NOT NULL,
  audience INTEGER NOT NULL,
  told INTEGER NOT NULL,
  leaf BLOB NOT NULL
) STRICT;
CREATE INDEX erasure_untold ON erasure (position) WHERE told = 0;

-- Every message that is erased here, so that no copy of it is taken in again.
CREATE TABLE erased (
  conversation BLOB NOT NULL,
  high INTEGER NOT NULL,  -- these two are its identity
  low INTEGER NOT NULL,
  warrant INTEGER,        -- null unless its origin has asked for that
  PRIMARY KEY (conversation, high, low)
) STRICT, WITHOUT ROWID;

-- A signed erasure, kept for a peer that has missed it.
CREATE TABLE warrant (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  origin TEXT NOT NULL,
  conversation BLOB NOT NULL,
  key_id INTEGER NOT NULL,
  peers TEXT NOT NULL,  -- those that this node has sent it to, with commas between
  note BLOB NOT NULL
) STRICT;
CREATE INDEX warrant_by_origin ON warrant (origin, conversation, key_id);

-- The bundles that an erasure has to look through.
CREATE INDEX dispatch_of_copy ON dispatch (position) WHERE count > 0 AND bundle IS NOT NULL;

-- A seal or an erasure that a peer has brought, and that is not checked.
CREATE TABLE note (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  peer TEXT NOT NULL,
  aside INTEGER NOT NULL,    -- 1 while its key is unknown
  bytes INTEGER NOT NULL,
  conversation BLOB NOT NULL,
  origin TEXT NOT NULL,
  audience TEXT NOT NULL,    -- empty for an erasure
  answers INTEGER NOT NULL,  -- the kind of want that it answers, or 0
  after INTEGER NOT NULL,    -- the peer's newest piece when it came
  note BLOB NOT NULL
) STRICT;
CREATE INDEX note_by_peer ON note (aside, peer, id, bytes);

-- What is to be asked of a peer, as Frame.Want has it.
CREATE TABLE want (
  peer TEXT NOT NULL,
  kind INTEGER NOT NULL,
  conversation BLOB NOT NULL,
  origin TEXT NOT NULL,
  audience TEXT NOT NULL,
  number INTEGER NOT NULL,
  PRIMARY KEY (peer, kind, conversation, origin, audience, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX want_by_conversation ON want (conversation, origin);
-- Peers have sent no seal or erasure to a store that could not keep one.
INSERT INTO want SELECT peer, 5, x'', '', '', 0 FROM inlet;
INSERT INTO want SELECT peer, 6, x'', '', '', 0 FROM inlet;

-- How far the newest hashes have gone into an index, as RecentHashes writes it.
CREATE TABLE index_progress (name TEXT PRIMARY KEY, below BLOB NOT NULL) STRICT;

-- The index of the receipts' names is a table of its own, so that new ones can wait to go in.
DROP TRIGGER receipt_dropped;
ALTER TABLE receipt RENAME TO receipt_1;
CREATE TABLE receipt (
  position INTEGER PRIMARY KEY,
  name BLOB NOT NULL,
  at INTEGER NOT NULL DEFAULT 0,
  fingerprint BLOB NOT NULL DEFAULT x'',
  origin TEXT NOT NULL,
  root INTEGER NOT NULL DEFAULT 0,
  proof BLOB NOT NULL DEFAULT x''
) STRICT;
INSERT INTO receipt SELECT * FROM receipt_1;
CREATE TABLE receipt_index (name BLOB PRIMARY KEY, position INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO receipt_index SELECT name, position FROM receipt_1 ORDER BY name;
DROP TABLE receipt_1;
-- The receipts before this position never had to wait.
CREATE TABLE receipt_log (first INTEGER NOT NULL) STRICT;
INSERT INTO receipt_log SELECT position + 1 FROM counter;
CREATE TRIGGER receipt_dropped AFTER DELETE ON receipt BEGIN
  DELETE FROM receipt_index WHERE name = old.name;
  UPDATE root SET uses = uses - 1 WHERE id = old.root;
  DELETE FROM root WHERE id = old.root AND uses = 0;
END;

-- Whoever adds a batch's runs counts their audience once, which is far cheaper than for each.
DROP TRIGGER run_added;

-- 1 while a run has a signature that is worth dropping once it is sealed.
ALTER TABLE run ADD COLUMN bulky INTEGER NOT NULL DEFAULT 1;
CREATE INDEX run_bulky ON run (position) WHERE bulky = 1;
