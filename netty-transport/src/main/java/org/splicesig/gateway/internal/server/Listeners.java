package org.splicesig.gateway.internal.server;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.Limits;
import org.splicesig.gateway.internal.failure.FatalErrors;
import org.splicesig.gateway.internal.http.Application;
import org.splicesig.gateway.internal.http.HttpServer;
import org.splicesig.gateway.internal.http.Memory;
import org.splicesig.gateway.internal.http.Tls;
import org.splicesig.gateway.internal.http.Workers;

/**
 * The gateway's listeners, which share its memory and workers. Opened before other threads use it.
 */
final class Listeners {
  private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

  private final Limits limits;
  private final Memory memory;
  private final Workers workers;
  private final FatalErrors errors;
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<Watched> certificates = new ArrayList<>();

  Listeners(Limits limits, Memory memory, Workers workers, FatalErrors errors) {
    this.errors = errors;
    this.limits = limits;
    this.memory = memory;
    this.workers = workers;
  }

  /** Starts to listen, and returns where. */
  URI open(HostAndPort address, Optional<Config.Tls> files, Application application)
      throws IOException {
    Tls tls = files.isPresent() ? new Tls(files.get()) : null;
    var server = new HttpServer(address, tls, limits, memory, workers, errors, application);
    servers.add(server);
    HostAndPort bound = HostAndPort.fromParts(address.getHost(), server.address().getPort());
    if (tls != null) {
      certificates.add(new Watched("the TLS certificate of " + bound, tls.files(), tls::reload));
    } else if (!server.address().getAddress().isLoopbackAddress()) {
      LOG.warn(
          "{} is not loopback and has no TLS, so tokens and messages travel in the clear", bound);
    }
    return URI.create((tls == null ? "http://" : "https://") + bound);
  }

  /** Takes in renewed certificates. */
  void renew(Faults warnings) {
    certificates.forEach(files -> files.poll(warnings));
  }

  int connections() {
    return servers.stream().mapToInt(HttpServer::connections).sum();
  }

  void drain(Duration patience) {
    servers.forEach(server -> server.drain(patience));
  }

  void close() {
    servers.forEach(HttpServer::close);
  }
}
