package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Origins;

/**
 * Checks archives offline, against the keys that an auditor trusts. Not thread-safe.
 *
 * <pre>{@code
 * AuditReport report = new Audit().trust("a.example", aKey).trust("b.example", bKey).check(in);
 * if (report.isSealed()) { … }
 * }</pre>
 *
 * <p>Each origin in the archive needs a key, and so does the exporter. The archive's own key
 * documents can revoke a key, for that archive, and never add one.
 */
public final class Audit {
  private final SetMultimap<String, VerifyingKey> keys = HashMultimap.create();
  private final SetMultimap<String, KeyId> revoked = HashMultimap.create();
  private final Map<KeyId, AuditTrust.Deadline> deadlines = new HashMap<>();

  /** Makes one that trusts nobody. */
  public Audit() {}

  /** Trusts a key for an origin, which may have several. */
  public Audit trust(String origin, VerifyingKey key) {
    keys.put(Origins.require(origin), key);
    return this;
  }

  /**
   * Trusts a document's current key, and believes its revocations. Its retired keys are not
   * trusted: one may have been stolen since.
   *
   * @throws IllegalArgumentException if it is another origin's, or has no current key
   */
  public Audit trust(String origin, KeyDocument document) {
    checkArgument(
        document.origin().equals(Origins.require(origin)),
        "this key document is for %s, not for %s",
        document.origin(),
        origin);
    List<KeyDocument.ListedKey> current =
        document.keys().stream().filter(key -> key.status() == KeyDocument.Status.CURRENT).toList();
    checkArgument(!current.isEmpty(), "this key document has no current key");
    current.forEach(listed -> trust(origin, listed.key()));
    revoked.putAll(document.origin(), document.revoked());
    return this;
  }

  /**
   * Narrows the trust in a key, such as one that was stolen at {@code time}. Whether or not it is
   * revoked, a seal under it counts just if one of the authorities saw that seal earlier. Nothing
   * else that it signed is valid.
   *
   * @throws IllegalArgumentException unless the key is already trusted, and has no such time yet
   */
  public Audit trustOnlyBefore(KeyId keyId, Instant time, TimestampAuthorities authorities) {
    checkArgument(
        keys.values().stream().anyMatch(key -> key.id().equals(keyId)),
        "no trusted key has the id %s",
        keyId);
    checkArgument(!deadlines.containsKey(keyId), "key %s has two times", keyId);
    deadlines.put(keyId, new AuditTrust.Deadline(time, authorities));
    return this;
  }

  /**
   * Reads an archive, plain or gzip, up to its end or its first fault, and leaves the stream open.
   * Memory is that of the longest line, which may have 24 MiB, with a message of 16 MiB.
   *
   * @throws IOException only if the stream does: whatever it holds gives a report
   */
  public AuditReport check(InputStream archive) throws IOException {
    try (var input = new ArchiveInput(archive)) {
      try {
        return new AuditPass(input, new AuditTrust(keys, revoked, deadlines)).run();
      } catch (MalformedException e) {
        return new AuditReport.Invalid(input.number(), e.reason());
      }
    }
  }
}
