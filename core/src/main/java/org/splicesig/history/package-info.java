/**
 * Seals and archives: proof that a conversation is whole.
 *
 * <p>A signature proves one message. An origin's {@link org.splicesig.history.Sequence} is the leaf
 * hashes of all that it sent in a conversation, in order. A {@link org.splicesig.history.Seal} is a
 * short signed text with that sequence's size and root, so nobody can drop, add, change or reorder
 * a message without it showing.
 *
 * <pre>{@code
 * // The origin keeps each message's leaf hash, and now and then seals them all.
 * SaltedMessage kept = SaltedMessage.of(signed);
 * sequence.append(kept.leafHash());
 *
 * Seal seal = Seal.of("room-7", Seal.EVERYONE, sequence, clock.instant());
 * List<byte[]> block = leafHashes.subList((int) seal.blockStart(), (int) seal.size());
 * SignedMessage sealed = queue.submitAll(List.of(seal.toSign(block))).toCompletableFuture().join().cut(0);
 *
 * // A holder verifies the seal like any message, and compares it with what it holds.
 * boolean whole = verifier.verify(sealed).isValid() && Seal.parse(sealed).matches(sequence);
 *
 * // It can now drop the signatures that the block's messages came with, and cut new ones.
 * SignedMessage again = SealedBlock.of(sealed, block).cut(position, kept);
 * }</pre>
 *
 * <p>A seal's <b>block</b> is the last 1 to 256 leaves of its sequence, from a multiple of 256. The
 * signer appends those hashes to its tree again, directly before the seal:
 *
 * <pre>
 *   the signer's tree:  … other messages … | block: 256 257 258 | seal | … other messages …
 *                                          ^ the seal's one splice
 * </pre>
 *
 * <p>So the seal's signature has every hash of that tree outside the block, and whoever has the
 * block's hashes has the rest. {@link org.splicesig.history.SealedBlock} puts them together, and
 * writes an ordinary signature for any message of the block. That is also how a new key vouches for
 * old messages, without their bodies.
 *
 * <p>An <b>archive</b> is one conversation with its seals, as JSON lines. {@link
 * org.splicesig.history.ArchiveWriter} writes one, and {@link org.splicesig.history.Audit} checks
 * it offline. A {@link org.splicesig.history.Timestamp} shows that a seal was made before its key
 * was stolen.
 *
 * <p>Nothing here has a thread, a clock or a socket. docs/archives.md gives the formats.
 */
package org.splicesig.history;
