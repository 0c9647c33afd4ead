package org.splicesig;

import com.google.common.collect.Lists;
import java.util.List;
import org.splicesig.internal.value.ProofCutter;

/**
 * Writes signatures for any of a bundle's messages, having hashed the bundle once. It needs no key
 * and checks none: what it cuts is valid if the bundle is. Safe for any thread.
 *
 * <pre>{@code
 * Cutter cutter = Cutter.of(bundle);
 * Bundle forBob = cutter.bundle(0, 2, 5); // shows nothing of the other messages
 * SignedMessage third = cutter.cut(2);
 * }</pre>
 *
 * <p>An index is a position in {@link #messages}. All that one cutter returns shares one copy of
 * the root signature, and keeps no other part of the bundle in memory.
 */
public sealed interface Cutter permits ProofCutter {
  /**
   * Hashes a bundle, or a single message.
   *
   * @throws MalformedException where a verifier would answer {@link Verdict.Malformed}
   */
  static Cutter of(Signed signed) throws MalformedException {
    return ProofCutter.of(signed);
  }

  /**
   * Hashes what cannot be malformed, such as a signer's result or a verdict's evidence.
   *
   * @throws IllegalArgumentException if it is malformed after all
   */
  static Cutter ofWellFormed(Signed signed) {
    try {
      return of(signed);
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e.reason(), e);
    }
  }

  /** Returns the claimed origin. */
  String origin();

  /** Returns the bundle's messages. */
  List<Message> messages();

  /** Returns what the bundle's signature claims: its key, tree, splices and messages' ids. */
  Inspection inspection();

  /**
   * Returns a cutter whose signatures have no splices. They are shorter and as valid, but cannot
   * settle a lazy verifier's earlier messages. This hashes nothing.
   */
  Cutter withoutSplices();

  /** Cuts out one message. */
  SignedMessage cut(int index);

  /**
   * Returns each message with a signature of its own. The list cuts a message out each time that it
   * is asked for one, so it takes no more memory than this cutter.
   */
  List<SignedMessage> split();

  /**
   * Cuts out a smaller bundle.
   *
   * @throws IllegalArgumentException unless there is an index, and each is above the one before
   */
  Bundle bundle(int... indexes);

  /**
   * Returns a message that keeps its {@link MessageId} when its origin signs it again, as after a
   * change of key. Receivers that have both copies can then tell that they are one message.
   */
  Message forSigningAgain(int index);

  /** Returns a cutter whose signatures have only one of this one's splices. This hashes nothing. */
  Cutter withOnlySplice(long size);

  /**
   * Undoes {@link #bundle}: writes one bundle of all the parts' messages, in the order of their
   * leaves, with the first part's splices and root signature.
   *
   * @throws IllegalArgumentException unless all have the same checkpoint, and none shares a leaf
   */
  static Bundle join(List<Cutter> parts) {
    return ProofCutter.join(Lists.transform(parts, part -> (ProofCutter) part));
  }
}
