import org.jspecify.annotations.NullMarked;

/** Signed feeds over UDP. */
@NullMarked
module org.splicesig.flows {
  requires transitive org.splicesig;
  requires com.google.common;
  requires com.google.protobuf;
  requires io.netty.buffer;
  requires io.netty.common;
  requires io.netty.transport;

  exports org.splicesig.schemes.flow;
}
