import org.jspecify.annotations.NullMarked;

/** Research signature schemes. */
@NullMarked
module org.splicesig.schemes {
  requires transitive org.splicesig;
  requires com.google.common;
  requires java.management;
  requires org.bouncycastle.provider;

  exports org.splicesig.schemes;
  exports org.splicesig.schemes.internal.measure to
      org.splicesig.cli;
  exports org.splicesig.schemes.internal.progressive.measure to
      org.splicesig.cli,
      org.splicesig.sim;
  exports org.splicesig.schemes.progressive;
}
