import org.jspecify.annotations.NullMarked;

/** The simulator. Its interface is {@code splicesig sim}, so only the command may use its types. */
@NullMarked
module org.splicesig.sim {
  requires transitive org.splicesig.splice;
  requires HdrHistogram;
  requires com.fasterxml.jackson.databind;
  requires com.google.common;
  requires it.unimi.dsi.fastutil.core;
  requires java.management;
  requires org.apache.commons.csv;
  requires org.apache.commons.io;
  requires org.jsoup;
  requires org.splicesig.client;
  requires org.splicesig.schemes;

  exports org.splicesig.sim to
      org.splicesig.cli;
  exports org.splicesig.sim.commands to
      org.splicesig.cli;

  opens org.splicesig.sim.internal.cost to
      com.fasterxml.jackson.databind;
  opens org.splicesig.sim.internal.flood to
      com.fasterxml.jackson.databind;
  opens org.splicesig.sim.internal.gateway to
      com.fasterxml.jackson.databind;
  opens org.splicesig.sim.internal.paper to
      com.fasterxml.jackson.databind;
  opens org.splicesig.sim.internal.plan to
      com.fasterxml.jackson.databind;
  opens org.splicesig.sim.internal.report to
      com.fasterxml.jackson.databind;
  opens org.splicesig.sim.internal.run to
      com.fasterxml.jackson.databind;
  opens org.splicesig.sim.internal.trace to
      com.fasterxml.jackson.databind;
}
