package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Signed;
import org.splicesig.SignedMessage;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.value.MessageValue;
import org.splicesig.internal.value.Proof;
import org.splicesig.internal.value.SignedValue;

/**
 * A message with the salt that it was signed with, which together give its leaf hash. That is all
 * that has to be kept of a message once it is sealed. Immutable.
 */
public final class SaltedMessage {
  private final Message message;
  private final byte[] salt;
  private final byte[] leafHash;

  private SaltedMessage(Message message, byte[] salt, byte[] leafHash) {
    this.message = message;
    this.salt = salt;
    this.leafHash = leafHash;
  }

  /**
   * Joins a message, or its digest, and its salt, and hashes the leaf.
   *
   * @throws IllegalArgumentException unless the salt has 16 bytes and format 1 allows the context
   */
  public static SaltedMessage of(Message message, byte[] salt) {
    checkArgument(salt.length == SALT, "a salt has 16 bytes, not %s", salt.length);
    MessageValue value = MessageValue.of(message);
    String problem = value.contextProblem();
    checkArgument(problem == null, "%s", problem);
    byte[] own = salt.clone();
    byte[] leafHash = new byte[HASH];
    value.hashLeaf(new Hasher(), own, 0, leafHash, 0);
    return new SaltedMessage(message, own, leafHash);
  }

  /**
   * Takes the salt out of a signature, such as a signer's or a verdict's. This verifies nothing.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static SaltedMessage of(SignedMessage signed) {
    return allOf(signed).get(0);
  }

  /** Does the same for each message of a bundle, in order, hashing the bundle once. */
  public static List<SaltedMessage> allOf(Signed signed) {
    Proof proof;
    try {
      proof = Proof.of(SignedValue.of(signed));
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e.reason(), e);
    }
    List<Message> messages = signed.messages();
    return IntStream.range(0, messages.size())
        .mapToObj(i -> new SaltedMessage(messages.get(i), proof.salt(i), proof.id(i).leafHash()))
        .toList();
  }

  /** Returns the message, with its context and digest. */
  public Message message() {
    return message;
  }

  /** Returns a copy of the salt. */
  public byte[] salt() {
    return salt.clone();
  }

  /** Returns a copy of the leaf's hash. */
  public byte[] leafHash() {
    return leafHash.clone();
  }
}
