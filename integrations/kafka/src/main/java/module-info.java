import org.jspecify.annotations.NullMarked;

/** Signing and verifying workers for Apache Kafka. */
@NullMarked
module org.splicesig.kafka {
  requires com.google.common;
  requires kafka.clients;
  requires org.slf4j;
  requires transitive org.splicesig.splice;

  exports org.splicesig.kafka;
}
