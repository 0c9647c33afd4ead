package org.splicesig.schemes.internal.progressive.linear;

/**
 * A private key. Immutable.
 *
 * @param <V> what its public key reads from a signature
 */
public interface Trapdoor<V> {
  PublicMatrix<V> publicMatrix();

  byte[] sign(byte[] data, SeededBytes coins);
}
