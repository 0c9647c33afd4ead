package org.splicesig;

import java.util.List;
import org.splicesig.internal.value.BundleMerger;
import org.splicesig.internal.value.BundleValue;

/**
 * Up to 65,536 messages of one tree under one signature, so that the root signature is sent once. A
 * bundle has one verdict for all its messages. {@link SignedBatch#bundles} makes them. The messages
 * may have different contexts. Bundles are equal when origin, messages and signature are.
 *
 * <p>To send one, put its origin, each message's context and bytes, and its signature in your own
 * framing, and join them again with {@link #of}.
 */
public sealed interface Bundle extends Signed permits BundleValue {
  /** Joins the parts as they arrived. It copies its arguments, and checks nothing. */
  static Bundle of(String origin, List<Message> messages, byte[] signature) {
    return new BundleValue(origin, messages, signature.clone());
  }

  /**
   * Undoes {@link #split}, to send stored messages with fewer root signatures. Messages that follow
   * each other in the list and in one signed tree share a bundle, of at most {@code maxMessages}.
   * The order is kept, and so is each message's standalone verdict. The bundles have no splices.
   *
   * @throws IllegalArgumentException if a message is malformed
   */
  static List<Bundle> merge(List<SignedMessage> messages, int maxMessages) {
    return BundleMerger.merge(messages, maxMessages);
  }

  /**
   * Cuts out a signature for one message, with the bundle's splices. This needs no key; the result
   * is valid if the bundle is. It hashes the whole bundle, so use a {@link Cutter} for many.
   *
   * @param index a position in {@link #messages}
   * @throws MalformedException where a verifier would answer {@link Verdict.Malformed}
   */
  SignedMessage cut(int index) throws MalformedException;

  /**
   * Returns each message with a signature of its own, hashing the bundle once. The list cuts a
   * message out each time that it is asked for one, so it takes memory in proportion to the bundle.
   */
  List<SignedMessage> split() throws MalformedException;
}
