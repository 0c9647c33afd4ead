package org.splicesig.gateway.internal.server;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.Fork;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.internal.api.Api;
import org.splicesig.gateway.internal.api.Metrics;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.Limits;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.directory.OwnKeys;
import org.splicesig.gateway.internal.http.HttpServer;
import org.splicesig.gateway.internal.http.Memory;
import org.splicesig.gateway.internal.http.Tls;
import org.splicesig.gateway.internal.http.Workers;
import org.splicesig.splice.SplicedVerifier;

/** Puts a gateway's parts together, and takes them apart in the opposite order. */
public final class Server {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  private final URI uri;
  private final Deque<Closeable> parts;

  private Server(URI uri, Deque<Closeable> parts) {
    this.uri = uri;
    this.parts = parts;
  }

  /** Starts a gateway whose every key passes through {@code keys}, in which tests break it. */
  public static Server start(
      Path path, Map<String, String> environment, UnaryOperator<SigningKey> keys)
      throws IOException {
    Deque<Closeable> parts = new ArrayDeque<>();
    try {
      KeyChanger.Opener opener = (source, key) -> keys.apply(source.open(key, environment));
      return new Server(assemble(Directory.open(path), opener, parts), parts);
    } catch (IOException | RuntimeException e) {
      close(parts);
      throw e;
    }
  }

  private static URI assemble(Directory directory, KeyChanger.Opener opener, Deque<Closeable> parts)
      throws IOException {
    parts.push(directory.claim());
    OwnKeys.State state = directory.keys().state();
    Config config = state.config();
    Limits limits = config.limits();
    var contents = new Contents(directory, config.origin(), state.ring());
    Tls tls = config.tls().isPresent() ? new Tls(config.tls().get()) : null;

    VerifyingKey key = state.ring().current();
    var signer = new Signer(config, opener.open(config.key().source(), key), contents.trusted());
    parts.push(signer::close);
    directory.keys().remember(key);
    VerifyQueue verifier = verifier(contents.trusted());
    parts.push(() -> verifier.close(Duration.ZERO));

    var memory = new Memory(limits.memoryBytes());
    var workers =
        new Workers(Math.max(2, Runtime.getRuntime().availableProcessors()), memory.limit() / 8);
    parts.push(workers::close);
    var warnings = new Faults();
    var metrics = new Metrics(signer, verifier, memory, contents);
    parts.push(metrics::close);
    var api = new Api(config, contents, signer, verifier, memory, warnings, metrics);
    var http = new HttpServer(config.listen(), tls, limits, memory, workers, api);
    parts.push(http::close);
    metrics.countConnections(http);

    var changer = new KeyChanger(directory, opener, signer, contents::ring, warnings);
    var upkeep = new Upkeep();
    parts.push(upkeep::close);
    upkeep.every(Duration.ofMillis(50), signer::tick);
    upkeep.every(Duration.ofMillis(250), contents::poll);
    upkeep.every(Duration.ofSeconds(1), changer::step);
    if (tls != null) {
      var renewal = new Watched("the TLS certificate", tls.files(), tls::reload);
      upkeep.every(Duration.ofSeconds(1), () -> renewal.poll(warnings));
    }
    // What is left when time runs out is failed while its connection can still be told so.
    parts.push(
        () -> {
          http.drain(limits.shutdown());
          signer.close();
          verifier.close(Duration.ZERO);
          http.drain(Duration.ofSeconds(1));
        });
    return announce(config, key, http.address());
  }

  /** Requests are charged to the server's memory before they get here, so it needs no bound. */
  private static VerifyQueue verifier(TrustedKeys keys) {
    return SplicedVerifier.builder(keys).maxBytes(Long.MAX_VALUE / 2).onFork(Server::alarm).start();
  }

  private static void alarm(Fork fork) {
    LOG.warn(
        "{} has signed two different roots for one tree, at size {}",
        fork.first().origin(),
        fork.size());
  }

  private static URI announce(Config config, VerifyingKey key, InetSocketAddress bound) {
    HostAndPort address = HostAndPort.fromParts(config.listen().getHost(), bound.getPort());
    URI uri = URI.create((config.tls().isPresent() ? "https://" : "http://") + address);
    LOG.info("{} signs with key {} ({}) at {}", config.origin(), key.id(), key.algorithm(), uri);
    if (config.tls().isEmpty() && !bound.getAddress().isLoopbackAddress()) {
      LOG.warn("{} is not loopback and there is no [tls], so tokens travel in the clear", address);
    }
    return uri;
  }

  public URI uri() {
    return uri;
  }

  /** Answers what was accepted, and then stops. */
  public synchronized void close() {
    if (!parts.isEmpty()) {
      LOG.info("stopping: no new connections, and accepted requests are being finished");
      close(parts);
      LOG.info("stopped");
    }
  }

  private static void close(Deque<Closeable> parts) {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (IOException | RuntimeException e) {
        LOG.error("a part of the gateway did not stop cleanly", e);
      }
    }
  }
}
