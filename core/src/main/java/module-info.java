import org.jspecify.annotations.NullMarked;

/** Keys, format 1, simple and Merkle signing, and the standalone verifier. */
@NullMarked
module org.splicesig {
  requires transitive org.jspecify;
  requires transitive com.fasterxml.jackson.core;
  requires static com.google.errorprone.annotations;
  requires com.google.common;
  requires com.google.protobuf;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.bouncycastle.util;

  exports org.splicesig;
  exports org.splicesig.json;
  exports org.splicesig.spi;

  uses org.splicesig.spi.NativeProvider;
}
