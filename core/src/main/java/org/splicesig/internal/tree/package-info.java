/**
 * The arithmetic of RFC 6962 trees, with no threads, clock or I/O.
 *
 * <p>A node is named by its range of leaves, {@code [lo, hi)}. Hashes live in flat byte arrays, 32
 * bytes each. A {@link org.splicesig.internal.tree.Shape} says which nodes a proof carries. The
 * signer fills it from a {@link org.splicesig.internal.tree.GrowingTree}, and the verifier checks
 * it with a {@link org.splicesig.internal.tree.ProofHasher}. {@link
 * org.splicesig.internal.tree.Splice} and {@link org.splicesig.internal.tree.PrunedTree} turn
 * proofs into other proofs without the tree.
 */
package org.splicesig.internal.tree;
