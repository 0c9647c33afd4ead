/**
 * Spliced signatures: one check settles a long run of batches.
 *
 * <p>{@link org.splicesig.splice.SplicedSigner} keeps one tree across batches. Each signature
 * carries enough of that tree to recompute an earlier root, which is a <em>splice</em>. So whoever
 * trusts the newer root can trust the older one by hashing alone. {@link
 * org.splicesig.splice.SplicedVerifier} holds messages until they are wanted, follows the splices
 * to the newest root, and checks only that.
 *
 * <pre>{@code
 * try (VerifyQueue verifier = SplicedVerifier.builder(keys).start()) {
 *   for (SignedMessage signed : arrivals) {
 *     verifier.submit(signed, Group.of(user)).verdict().thenAccept(this::show);
 *   }
 *   verifier.force(Group.of(user)); // the user logs in: one root check
 * }
 * }</pre>
 *
 * <p>The construction is from Crosby and Wallach, <i>High throughput asynchronous algorithms for
 * message authentication</i>.
 */
package org.splicesig.splice;
