package org.splicesig.federation.internal.store.jdbc;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Sets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.KeyStatement;
import org.splicesig.federation.trust.OwnKey;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;

/** An embedded node's peers and its own past keys. A gateway keeps those in files instead. */
final class TrustTables {
  private static final String PREFIX = "prefix";
  private static final String PIN = "pin";
  private static final String ENDORSEMENT = "endorsement";
  private static final String REVOCATION = "revocation";

  private final Sql sql;

  TrustTables(Sql sql) {
    this.sql = sql;
  }

  PeerList peers() throws SQLException {
    return new PeerList(
        sql.list(
            row -> peer(row.getString(1), row.getString(2)),
            "SELECT origin, url FROM peer ORDER BY origin"),
        sql.list(
            row -> new PeerList.Revoked(row.getString(1), new KeyId(row.getLong(2))),
            "SELECT origin, key_id FROM revoked_key ORDER BY id"));
  }

  private Peer peer(String origin, @Nullable String url) throws SQLException {
    Sql.Row<KeyStatement> statement =
        row -> new KeyStatement(key(row), new KeyId(row.getLong(2)), row.getString(3));
    return new Peer(
        origin,
        url,
        facts(origin, PREFIX, row -> Sql.blob(row, 1).toStringUtf8()),
        facts(origin, PIN, TrustTables::key),
        facts(origin, ENDORSEMENT, statement),
        facts(origin, REVOCATION, statement));
  }

  private <T> List<T> facts(String origin, String kind, Sql.Row<T> reader) throws SQLException {
    return sql.list(
        reader,
        "SELECT subject, signer, signature FROM peer_fact WHERE peer = ? AND kind = ? ORDER BY id",
        origin,
        kind);
  }

  private static VerifyingKey key(ResultSet row) throws SQLException {
    return VerifyingKey.decode(row.getBytes(1));
  }

  /** One key that {@link #key} could not read back would keep the node from ever starting. */
  private static byte[] storable(VerifyingKey key) {
    try {
      byte[] encoded = key.encoded();
      checkArgument(
          VerifyingKey.decode(encoded).id().equals(key.id()), "its encoding is not canonical");
      return encoded;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "key %s cannot be stored: %s".formatted(key.id(), e.getMessage()), e);
    }
  }

  /** Writes only the peers that differ. */
  void changePeers(UnaryOperator<PeerList> edit) throws SQLException {
    PeerList before = peers();
    PeerList after = edit.apply(before);
    Set<Peer> old = Set.copyOf(before.peers());
    Set<Peer> next = Set.copyOf(after.peers());
    for (Peer gone : Sets.difference(old, next)) {
      sql.update("DELETE FROM peer WHERE origin = ?", gone.origin());
      sql.update("DELETE FROM peer_fact WHERE peer = ?", gone.origin());
    }
    for (Peer peer : Sets.difference(next, old)) {
      sql.update("INSERT INTO peer VALUES (?, ?)", peer.origin(), peer.url());
      for (String prefix : peer.prefixes()) {
        add(peer, PREFIX, Sql.name(prefix), null);
      }
      for (VerifyingKey key : peer.keys()) {
        add(peer, PIN, storable(key), null);
      }
      for (KeyStatement endorsement : peer.endorsements()) {
        add(peer, ENDORSEMENT, endorsement.publicKey().encoded(), endorsement);
      }
      for (KeyStatement revocation : peer.revocations()) {
        add(peer, REVOCATION, revocation.publicKey().encoded(), revocation);
      }
    }
    for (PeerList.Revoked key : after.revoked()) {
      sql.update(
          "INSERT INTO revoked_key (origin, key_id) VALUES (?, ?) ON CONFLICT DO NOTHING",
          key.origin(),
          key.keyId().value());
    }
  }

  private void add(Peer peer, String kind, Object subject, @Nullable KeyStatement signed)
      throws SQLException {
    sql.update(
        "INSERT INTO peer_fact (peer, kind, subject, signer, signature) VALUES (?, ?, ?, ?, ?)",
        peer.origin(),
        kind,
        subject,
        signed == null ? null : signed.by().value(),
        signed == null ? null : signed.signature());
  }

  KeyRing keys() throws SQLException {
    return new KeyRing(
        sql.list(
            row -> new OwnKey(key(row), statement(row, 3), statement(row, 4)),
            "SELECT public_key, origin, endorsement, revocation FROM own_key ORDER BY id"));
  }

  private static OwnKey.@Nullable Signature statement(ResultSet row, int column)
      throws SQLException {
    String signature = row.getString(column);
    return signature == null ? null : new OwnKey.Signature(row.getString(2), signature);
  }

  void changeKeys(UnaryOperator<KeyRing> edit) throws SQLException {
    KeyRing after = edit.apply(keys());
    sql.update("DELETE FROM own_key");
    for (OwnKey key : after.keys()) {
      Optional<OwnKey.Signature> endorsement = Optional.ofNullable(key.endorsement());
      Optional<OwnKey.Signature> revocation = Optional.ofNullable(key.revocation());
      sql.update(
          "INSERT INTO own_key (public_key, origin, endorsement, revocation) VALUES (?, ?, ?, ?)",
          storable(key.publicKey()),
          endorsement.or(() -> revocation).map(OwnKey.Signature::origin).orElse(null),
          endorsement.map(OwnKey.Signature::signature).orElse(null),
          revocation.map(OwnKey.Signature::signature).orElse(null));
    }
  }
}
