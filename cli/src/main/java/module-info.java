import org.jspecify.annotations.NullMarked;

/** The {@code splicesig} command. It exports nothing: its interface is the command line. */
@NullMarked
open module org.splicesig.cli {
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires info.picocli;
  requires java.sql;
  requires jdk.httpserver;
  requires micrometer.core;
  requires micrometer.registry.prometheus;
  requires org.splicesig;
  requires org.splicesig.flows;
  requires org.splicesig.gateway;
  requires org.splicesig.kafka;
  requires org.splicesig.schemes;
  requires org.splicesig.sim;
  requires org.splicesig.splice;
}
