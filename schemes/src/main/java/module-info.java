import org.jspecify.annotations.NullMarked;

/** Research signature schemes. */
@NullMarked
module org.splicesig.schemes {
  requires transitive org.splicesig;
  requires com.google.common;
  requires java.management;
  requires org.bouncycastle.provider;
  requires org.splicesig.splice;

  exports org.splicesig.schemes;
  exports org.splicesig.schemes.measure to
      org.splicesig.cli,
      org.splicesig.sim;
  exports org.splicesig.schemes.progressive;
}
