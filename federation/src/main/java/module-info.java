import org.jspecify.annotations.NullMarked;

/** A node: conversations, peers and their keys, the link protocol and the store. */
@NullMarked
@SuppressWarnings("requires-transitive-automatic") // Micrometer names its module in its manifest.
module org.splicesig.federation {
  requires transitive java.sql;
  requires transitive micrometer.core;
  requires transitive org.splicesig.splice;
  requires static com.google.errorprone.annotations;
  requires com.google.common;
  requires com.google.protobuf;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.util;
  requires org.slf4j;
  requires org.xerial.sqlitejdbc;

  exports org.splicesig.federation;
  exports org.splicesig.federation.model;
  exports org.splicesig.federation.transport;
  exports org.splicesig.federation.trust;
}
