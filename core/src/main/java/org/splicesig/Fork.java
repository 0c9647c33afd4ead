package org.splicesig;

/**
 * Proof that a key signed two histories of one tree: the signer was cloned, or is lying. Anyone
 * with the public key can confirm it. Both messages pass the standalone check, name the same tree,
 * and differ in {@code inspect().root(size)}. They hold digests in place of bytes.
 *
 * @param size the size of the tree at which the two roots differ
 */
public record Fork(long size, SignedMessage first, SignedMessage second) {}
