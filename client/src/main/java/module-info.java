import org.jspecify.annotations.NullMarked;

/** The gateway's Java client. */
@NullMarked
module org.splicesig.client {
  requires transitive java.net.http;
  requires transitive org.splicesig;
  requires com.google.common;
  requires static com.google.errorprone.annotations;

  exports org.splicesig.gateway;
}
