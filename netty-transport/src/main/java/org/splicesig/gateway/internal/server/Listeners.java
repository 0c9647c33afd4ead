package org.splicesig.gateway.internal.server;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.FaultLog;
import org.splicesig.gateway.internal.directory.WatchedFiles;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.HttpServer;
import org.splicesig.netty.internal.http.MemoryBudget;
import org.splicesig.netty.internal.http.ServedHosts;
import org.splicesig.netty.internal.http.ServerTls;
import org.splicesig.netty.internal.http.Workers;

/**
 * The gateway's listeners, which share its memory and workers. Opened before other threads use it.
 */
final class Listeners {
  private final Config config;
  private final MemoryBudget memory;
  private final Workers workers;
  private final FatalErrors errors;
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<WatchedFiles> certificates = new ArrayList<>();

  Listeners(Config config, MemoryBudget memory, Workers workers, FatalErrors errors) {
    this.errors = errors;
    this.config = config;
    this.memory = memory;
    this.workers = workers;
  }

  /** Starts the main listener, and returns where it is. */
  URI openForClients(Application application) throws IOException {
    return open(config.listen(), config.tls(), config::exposureOfClients, application);
  }

  /** Starts federation's own listener, and returns where it is. */
  URI openForPeers(HostAndPort address, Application application) throws IOException {
    return open(address, config.federation().tls(), config::exposureOfPeers, application);
  }

  private URI open(
      HostAndPort address,
      Optional<Config.Tls> files,
      Function<InetSocketAddress, Optional<String>> exposure,
      Application application)
      throws IOException {
    var socket = new InetSocketAddress(address.getHost(), address.getPort());
    if (socket.isUnresolved()) {
      throw new UnknownHostException("cannot listen on " + address + ": unknown host");
    }
    Optional<String> refusal = exposure.apply(socket);
    if (refusal.isPresent()) {
      throw new IOException(refusal.get());
    }
    ServerTls tls =
        files.isPresent() ? new ServerTls(files.get().certificate(), files.get().key()) : null;
    var hosts = new ServedHosts(address.getHost(), config.hosts());
    var server =
        new HttpServer(
            socket,
            tls,
            hosts,
            config.limits().forListener(),
            memory,
            workers,
            errors,
            application);
    servers.add(server);
    HostAndPort bound = HostAndPort.fromParts(address.getHost(), server.address().getPort());
    if (tls != null) {
      certificates.add(
          new WatchedFiles("the TLS certificate of " + bound, tls.files(), tls::reload));
    }
    return URI.create((tls == null ? "http://" : "https://") + bound);
  }

  /** Takes in renewed certificates. */
  void renew(FaultLog warnings) {
    certificates.forEach(files -> files.poll(warnings));
  }

  int connections() {
    return servers.stream().mapToInt(HttpServer::connections).sum();
  }

  void drain(Duration limit) {
    servers.forEach(server -> server.drain(limit));
  }

  void close() {
    servers.forEach(HttpServer::close);
  }
}
