package org.splicesig;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import org.splicesig.internal.format.SignedNote;
import org.splicesig.internal.value.Proof;

/** What a well-formed signature claims. None of it is authenticated. Arrays are copies. */
public sealed interface Inspection permits Proof {
  /** Returns the id of the key that is said to have signed. */
  KeyId keyId();

  /** Returns the tree's id, as 32 lower-case hex digits. */
  String treeId();

  /** Returns the number of leaves in the tree when its root was signed. */
  long treeSize();

  /** Returns the messages' indexes in the tree, ascending. */
  List<Long> leaves();

  /** Returns the identity of the message at {@code index} in {@link Signed#messages}. */
  MessageId id(int index);

  /** Returns the earlier sizes of the tree whose roots this signature yields, ascending. */
  List<Long> splices();

  /** Returns the number of hashes that the signature carries. */
  int stubCount();

  /**
   * Returns the tree's root at a size, as computed from the messages and stubs.
   *
   * @throws IllegalArgumentException unless {@code size} is the tree's size or a splice
   */
  byte[] root(long size);

  /** Returns the text that the root signature must cover: three lines, each ending in LF. */
  String checkpoint();

  /** Returns the root signature. */
  byte[] rootSignature();

  /**
   * Returns the checkpoint and the root signature as a <a
   * href="https://c2sp.org/signed-note">signed note</a>, which the tools of transparency logs can
   * check.
   *
   * @throws IllegalArgumentException unless the key is of Ed25519, and has the id {@link #keyId}
   */
  default String signedNote(VerifyingKey key) {
    checkArgument(key.algorithm().equals("ed25519"), "a signed note needs an Ed25519 key");
    checkArgument(key.id().equals(keyId()), "the signature names another key");
    return SignedNote.of(checkpoint(), rootSignature(), key.encoded());
  }
}
