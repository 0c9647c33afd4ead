-- Version 1 of the store. Times ("at") are the wall clock's milliseconds, and serve retention alone.
-- A bundle or piece is the Bundle of federation.proto. Large columns come last, so that reading the
-- others does not touch them.

CREATE TABLE counter (position INTEGER NOT NULL) STRICT;
INSERT INTO counter VALUES (0);
CREATE TABLE epoch (first INTEGER PRIMARY KEY, id INTEGER NOT NULL) STRICT;
CREATE TABLE probe (filler BLOB) STRICT;

-- What is published.

CREATE TABLE conversation (
  name BLOB PRIMARY KEY,
  news INTEGER NOT NULL,    -- the position of its latest news
  expired INTEGER NOT NULL  -- the position of the newest message that retention took
) STRICT, WITHOUT ROWID;
CREATE INDEX conversation_by_news ON conversation (news);

CREATE TABLE root (
  id INTEGER PRIMARY KEY,
  used INTEGER NOT NULL,  -- no run or receipt after this position needs it
  hash BLOB NOT NULL UNIQUE,
  signature BLOB NOT NULL
) STRICT;
CREATE INDEX root_by_use ON root (used);

CREATE TABLE run (
  position INTEGER PRIMARY KEY,  -- of its last message
  conversation BLOB NOT NULL,
  count INTEGER NOT NULL,
  at INTEGER NOT NULL,
  root INTEGER NOT NULL,
  piece BLOB NOT NULL
) STRICT;
CREATE INDEX run_by_conversation ON run (conversation);

CREATE TABLE identity (
  high INTEGER NOT NULL,
  low INTEGER NOT NULL,
  PRIMARY KEY (high, low)
) STRICT, WITHOUT ROWID;
CREATE TABLE identity_log (identities BLOB NOT NULL) STRICT;

CREATE TABLE receipt (
  position INTEGER PRIMARY KEY,
  name BLOB NOT NULL UNIQUE,  -- 16 bytes of SHA-256 over the token's hash in hex, a space and the id
  at INTEGER NOT NULL,
  fingerprint BLOB NOT NULL,
  origin TEXT NOT NULL,
  root INTEGER NOT NULL,
  proof BLOB NOT NULL
) STRICT;

-- What goes to peers. A position here counts the messages queued for one peer.

CREATE TABLE outlet (
  peer TEXT PRIMARY KEY,
  head INTEGER NOT NULL,
  acknowledged INTEGER NOT NULL DEFAULT 0,
  dropped INTEGER NOT NULL DEFAULT 0,
  dropped_tag INTEGER NOT NULL DEFAULT 0,
  waiting_bytes INTEGER NOT NULL DEFAULT 0,
  kept_bytes INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE outbox (
  peer TEXT NOT NULL,
  position INTEGER NOT NULL,
  tag INTEGER NOT NULL,
  size INTEGER NOT NULL,
  at INTEGER NOT NULL,
  own_key INTEGER,
  origin TEXT NOT NULL,
  bundle BLOB NOT NULL
) STRICT;
CREATE INDEX outbox_in_order ON outbox (peer, position, size);
CREATE INDEX outbox_by_key ON outbox (peer, own_key, position);

CREATE TABLE forwarded (
  peer TEXT NOT NULL,
  origin TEXT NOT NULL,
  PRIMARY KEY (peer, origin)
) STRICT, WITHOUT ROWID;

-- What came from peers, and is not verified.

CREATE TABLE inlet (
  peer TEXT PRIMARY KEY,
  last_id BLOB NOT NULL,
  messages INTEGER NOT NULL DEFAULT 0,
  set_aside INTEGER NOT NULL DEFAULT 0,
  bytes INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE arrival (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  peer TEXT NOT NULL,
  origin TEXT NOT NULL,
  key_id INTEGER NOT NULL,
  tree TEXT NOT NULL,
  size INTEGER NOT NULL,
  splice INTEGER NOT NULL,  -- the newest, or 0
  bytes INTEGER NOT NULL,
  context BLOB NOT NULL,    -- these three are one message, with the splices
  digest BLOB NOT NULL,
  proof BLOB NOT NULL,
  root_signature BLOB NOT NULL
) STRICT;
CREATE INDEX arrival_by_tree ON arrival (peer, tree);

CREATE TABLE piece (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  arrival INTEGER NOT NULL,
  peer TEXT NOT NULL,
  conversation BLOB NOT NULL,
  state INTEGER NOT NULL,  -- 0 waiting, 1 unknown key, 2 revoked, 3 superseded
  key_id INTEGER NOT NULL,
  count INTEGER NOT NULL,
  size INTEGER NOT NULL,
  at INTEGER NOT NULL,
  piece BLOB NOT NULL
) STRICT;
CREATE INDEX piece_by_conversation ON piece (conversation, state, peer);
CREATE INDEX piece_waiting ON piece (peer) WHERE state = 0;
CREATE INDEX piece_by_age ON piece (peer, state, at) WHERE state > 0;
CREATE INDEX piece_by_key ON piece (peer, key_id) WHERE state = 1;
CREATE INDEX piece_by_arrival ON piece (arrival);

CREATE TRIGGER piece_moved AFTER UPDATE OF state ON piece BEGIN
  UPDATE inlet SET set_aside = set_aside + new.count * ((new.state > 0) - (old.state > 0))
  WHERE peer = new.peer;
END;
CREATE TRIGGER piece_dropped AFTER DELETE ON piece WHEN old.state > 0 BEGIN
  UPDATE inlet SET set_aside = set_aside - old.count WHERE peer = old.peer;
END;
