package org.splicesig;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.splicesig.internal.keys.KeyDocumentReader;
import org.splicesig.internal.keys.KeyLibraries;

/**
 * The keys that an origin has or had, as its gateway lists them at {@code
 * /.well-known/splicesig/keys}. Immutable.
 *
 * <pre>{@code
 * TrustedKeys keys = KeyDocument.parse(json).addTo(TrustedKeys.empty(), "a.example");
 * }</pre>
 *
 * <p><b>Anybody can write such a document.</b> Like a public key's file, it is only as good as the
 * way that it reached you, and no signature in it is checked here. Whatever in it says that a key
 * is revoked is believed, since that can only lower trust.
 */
public final class KeyDocument {
  /** The longest document that {@link #parse} accepts: 16 MiB. */
  public static final int MAX_BYTES = 16 << 20;

  /** What the origin says of a key. */
  public enum Status {
    /** The origin signs with it. */
    CURRENT,
    /** The origin has stopped signing with it, and what it signed is still valid. */
    RETIRED,
    /** Nothing that it signed is valid. */
    REVOKED
  }

  /** One key in the list. */
  public record ListedKey(VerifyingKey key, Status status) {
    public ListedKey {
      requireNonNull(key);
      requireNonNull(status);
    }
  }

  private final String origin;
  private final List<ListedKey> keys;
  private final Set<KeyId> revoked;
  private final List<SignedMessage> endorsements;
  private final List<SignedMessage> revocations;

  private KeyDocument(KeyDocumentReader.Members members) {
    origin = members.origin();
    revoked =
        ImmutableSet.copyOf(
            Stream.concat(
                    members.keys().stream()
                        .filter(listed -> listed.status() == Status.REVOKED)
                        .map(listed -> listed.key().id()),
                    members.revocations().stream()
                        .map(signed -> KeyId.ofEncodedKey(signed.message().bytes().orElseThrow())))
                .toList());
    keys = members.keys().stream().map(this::withRevocation).toList();
    // A gateway that was renamed still lists what it signed under its earlier origin.
    endorsements = members.endorsements().stream().filter(this::isOfOrigin).toList();
    revocations = members.revocations().stream().filter(this::isOfOrigin).toList();
  }

  private ListedKey withRevocation(ListedKey listed) {
    return revoked.contains(listed.key().id())
        ? new ListedKey(listed.key(), Status.REVOKED)
        : listed;
  }

  private boolean isOfOrigin(SignedMessage statement) {
    return statement.origin().equals(origin);
  }

  /**
   * Reads a document in UTF-8, by the rules for JSON that {@link MessageJson} gives. Each of its
   * three lists may have 4,096 entries.
   *
   * @throws MalformedException unless it is a key document of format 1 whose keys are all usable
   */
  public static KeyDocument parse(byte[] json) throws MalformedException {
    KeyLibraries.require();
    return new KeyDocument(KeyDocumentReader.read(json));
  }

  /** Returns the origin that the document says it is for, in lower case. */
  public String origin() {
    return origin;
  }

  /** Returns the keys, oldest first. One that {@link #revoked} holds has that status. */
  public List<ListedKey> keys() {
    return keys;
  }

  /** Returns the id of each key that is listed as revoked, or that a revocation names. */
  public Set<KeyId> revoked() {
    return revoked;
  }

  /**
   * Returns the origin's endorsements, oldest first and <b>not verified</b>. In each, one key signs
   * the {@linkplain VerifyingKey#encoded encoding} of the next, in the context {@code
   * splicesig/key}.
   */
  public List<SignedMessage> endorsements() {
    return endorsements;
  }

  /**
   * Returns the origin's revocations, <b>not verified</b>. In each, a later key signs the encoding
   * of the revoked one, in the context {@code splicesig/revoke}.
   */
  public List<SignedMessage> revocations() {
    return revocations;
  }

  /**
   * Revokes the {@link #revoked} keys in {@code trusted}, adds the others, and returns it.
   *
   * @param expectedOrigin whose keys you asked for. Whoever serves a document could otherwise name
   *     another origin in it, and so sign for that one.
   * @throws IllegalArgumentException if the document is for another origin; nothing is changed
   */
  public TrustedKeys addTo(TrustedKeys trusted, String expectedOrigin) {
    if (!Ascii.equalsIgnoreCase(origin, expectedOrigin)) {
      throw new IllegalArgumentException(
          "this key document is for " + origin + ", not for " + expectedOrigin);
    }
    revoked.forEach(id -> trusted.revoke(origin, id));
    keys.stream()
        .filter(listed -> listed.status() != Status.REVOKED)
        .forEach(listed -> trusted.add(origin, listed.key()));
    return trusted;
  }
}
