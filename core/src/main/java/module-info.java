import org.jspecify.annotations.NullMarked;

/** Keys, format 1, simple and Merkle signing, the standalone verifier, seals and archives. */
@NullMarked
module org.splicesig {
  requires transitive org.jspecify;
  requires transitive com.fasterxml.jackson.core;
  requires static com.google.errorprone.annotations;
  requires com.google.common;
  requires static com.google.protobuf;
  requires static org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires static org.bouncycastle.util;

  exports org.splicesig;
  exports org.splicesig.history;
  exports org.splicesig.json;
  exports org.splicesig.spi;

  uses org.splicesig.spi.NativeProvider;
}
