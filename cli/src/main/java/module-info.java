import org.jspecify.annotations.NullMarked;

/** The {@code splicesig} command. It exports nothing: its interface is the command line. */
@NullMarked
module org.splicesig.cli {
  requires com.fasterxml.jackson.core;
  requires com.google.common;
  requires info.picocli;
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

  opens org.splicesig.cli to
      info.picocli;
  opens org.splicesig.cli.demo to
      info.picocli;
  opens org.splicesig.cli.flow to
      info.picocli;
  opens org.splicesig.cli.gateway to
      info.picocli;
  opens org.splicesig.cli.kafka to
      info.picocli;
  opens org.splicesig.cli.lines to
      info.picocli;
  opens org.splicesig.cli.schemes to
      info.picocli;
  opens org.splicesig.cli.sign to
      info.picocli;
  opens org.splicesig.cli.verify to
      info.picocli;
  opens org.splicesig.cli.sim to
      info.picocli;
}
