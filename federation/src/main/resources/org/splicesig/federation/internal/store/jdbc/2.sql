-- Version 2 of the store adds whom an embedded node trusts. Keys are DER SubjectPublicKeyInfo, and
-- signatures are base64.

-- The node's own keys, oldest first.
CREATE TABLE own_key (
  id INTEGER PRIMARY KEY,
  public_key BLOB NOT NULL,
  origin TEXT,  -- that the next two were signed as
  endorsement TEXT,
  revocation TEXT
) STRICT;

CREATE TABLE peer (origin TEXT PRIMARY KEY, url TEXT) STRICT, WITHOUT ROWID;

CREATE TABLE peer_fact (
  id INTEGER PRIMARY KEY,
  peer TEXT NOT NULL,
  kind TEXT NOT NULL,     -- prefix, pin, endorsement or revocation
  subject BLOB NOT NULL,  -- the prefix or the key
  signer INTEGER,         -- the id of the key that signed an endorsement or revocation
  signature TEXT
) STRICT;
CREATE INDEX peer_fact_by_kind ON peer_fact (peer, kind);

-- It outlives its peer, so that the key cannot come back.
CREATE TABLE revoked_key (
  id INTEGER PRIMARY KEY,
  origin TEXT NOT NULL,
  key_id INTEGER NOT NULL,
  UNIQUE (origin, key_id)
) STRICT;
