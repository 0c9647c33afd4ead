package org.splicesig.federation.trust;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.model.Contexts;

/**
 * An origin's own public keys, oldest first. The last is current. A method that changes it returns
 * a new ring, or throws {@link IllegalArgumentException} with the rule that stands in the way.
 */
public record KeyRing(List<OwnKey> keys) {
  /** Copies the list. */
  public KeyRing {
    keys = List.copyOf(keys);
  }

  /** Returns the key that signs. */
  public VerifyingKey current() {
    return keys.get(keys.size() - 1).publicKey();
  }

  /** Returns the key with this id. */
  public Optional<OwnKey> find(KeyId id) {
    return keys.stream().filter(key -> key.publicKey().id().equals(id)).findFirst();
  }

  /** Returns {@code current}, {@code retired} or {@code revoked}. */
  public String status(OwnKey key) {
    if (key.revocation() != null) {
      return "revoked";
    }
    return key.publicKey().equals(current()) ? "current" : "retired";
  }

  /** Returns the keys' endorsements, oldest first. */
  public List<SignedMessage> endorsements() {
    return keys.stream().flatMap(key -> key.signed(key.endorsement(), Contexts.ENDORSE)).toList();
  }

  /** Returns the keys' revocations. */
  public List<SignedMessage> revocations() {
    return keys.stream().flatMap(key -> key.signed(key.revocation(), Contexts.REVOKE)).toList();
  }

  /** Makes a key current. If it is new, nothing endorses it, so every peer must pin it. */
  public KeyRing withCurrent(VerifyingKey key) {
    Optional<OwnKey> known = find(key.id());
    if (known.isEmpty()) {
      return plus(new OwnKey(key, null, null));
    }
    checkArgument(known.get().revocation() == null, "key %s has been revoked", key.id());
    checkArgument(
        key.id().equals(current().id()), "key %s is retired, and cannot sign again", key.id());
    return this;
  }

  /**
   * Adds a key that is about to sign, unless it is here, so that it is known once it is replaced.
   */
  public KeyRing remembering(VerifyingKey key) {
    return find(key.id()).isPresent() ? this : withCurrent(key);
  }

  /** Makes a new key current, with an endorsement that {@code signer}, the current key, signs. */
  public KeyRing rotate(VerifyingKey next, Function<Message, SignedMessage> signer) {
    checkArgument(
        find(next.id()).isEmpty(), "key %s has been used here before; make a new one", next.id());
    SignedMessage endorsement = signer.apply(Message.of(next.encoded(), Contexts.ENDORSE));
    return plus(new OwnKey(next, OwnKey.Signature.of(endorsement), null));
  }

  /** Revokes a retired key, with a revocation that {@code signer}, the current key, signs. */
  public KeyRing revoke(KeyId id, Function<Message, SignedMessage> signer) {
    OwnKey key =
        find(id).orElseThrow(() -> new IllegalArgumentException("this origin has no key " + id));
    checkArgument(
        !key.publicKey().equals(current()), "key %s is the current one; rotate first", id);
    if (key.revocation() != null) {
      return this;
    }
    SignedMessage revocation = signer.apply(Message.of(key.publicKey().encoded(), Contexts.REVOKE));
    var revoked = new OwnKey(key.publicKey(), key.endorsement(), OwnKey.Signature.of(revocation));
    return new KeyRing(Lists.transform(keys, each -> each.equals(key) ? revoked : each));
  }

  private KeyRing plus(OwnKey key) {
    return new KeyRing(Stream.concat(keys.stream(), Stream.of(key)).toList());
  }

  /** Returns the key document, as JSON, which others pin and learn of revocations from. */
  public String toDocument(String origin) {
    // An origin, an algorithm's name, hex and base64 have no character that JSON escapes.
    String entries =
        keys.stream()
            .map(
                key ->
                    "{\"key_id\":\"%s\",\"algorithm\":\"%s\",\"public_key\":\"%s\",\"status\":\"%s\"}"
                        .formatted(
                            key.publicKey().id(),
                            key.publicKey().algorithm(),
                            Base64.getEncoder().encodeToString(key.publicKey().encoded()),
                            status(key)))
            .collect(joining(","));
    return "{\"format\":1,\"origin\":\"%s\",\"keys\":[%s],\"endorsements\":[%s],\"revocations\":[%s]}"
        .formatted(Contexts.origin(origin), entries, toJson(endorsements()), toJson(revocations()));
  }

  private static String toJson(List<SignedMessage> statements) {
    return statements.stream().map(MessageJson::toJson).collect(joining(","));
  }
}
