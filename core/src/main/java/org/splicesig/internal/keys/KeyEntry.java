package org.splicesig.internal.keys;

import java.util.function.Function;
import java.util.function.Supplier;
import org.bouncycastle.asn1.x509.TBSCertificate;

/** One thing in a key file. Checking a key can take a second, so that waits until it is needed. */
sealed interface KeyEntry {
  record Public(Supplier<CheckedPublicKey> key) implements KeyEntry {}

  /** Bytes that are read as a public key, but may be a private one, as {@code doubt} explains. */
  record Raw(Supplier<CheckedPublicKey> key, String doubt) implements KeyEntry {}

  record Certificate(TBSCertificate body) implements KeyEntry {}

  record Private(Supplier<InMemoryKey> key) implements KeyEntry {}

  /** A private key that {@code open} gives for the right password. */
  record Encrypted(Function<char[], InMemoryKey> open) implements KeyEntry {}
}
