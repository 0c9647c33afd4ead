import org.jspecify.annotations.NullMarked;

/** A node on the network: WebSocket links, and the gateway. */
@NullMarked
module org.splicesig.gateway {
  requires transitive org.splicesig.client;
  requires transitive org.splicesig.federation;
  requires com.fasterxml.jackson.core;
  requires com.fasterxml.jackson.databind;
  requires com.google.common;
  requires static com.google.errorprone.annotations;
  requires static com.zaxxer.hikari;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.codec.http;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.transport;
  requires java.sql;
  requires micrometer.core;
  requires micrometer.registry.prometheus;
  requires static org.postgresql.jdbc;
  requires org.slf4j;
  requires org.splicesig.kms;
  requires org.splicesig.splice;
  requires org.tomlj;

  exports org.splicesig.gateway.server;
  exports org.splicesig.netty;

  opens org.splicesig.gateway.internal.directory to
      com.fasterxml.jackson.databind;
}
