package org.splicesig.gateway.internal.server;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.Node;
import org.splicesig.federation.NodeBuilder;
import org.splicesig.gateway.internal.api.Api;
import org.splicesig.gateway.internal.api.Metrics;
import org.splicesig.gateway.internal.api.StatusRoutes;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.FederationSettings;
import org.splicesig.gateway.internal.config.RequestLimits;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.directory.FaultLog;
import org.splicesig.gateway.internal.directory.LiveDirectory;
import org.splicesig.gateway.internal.directory.OwnKeys;
import org.splicesig.gateway.internal.directory.PostgresLogin;
import org.splicesig.gateway.internal.directory.PurgingTrust;
import org.splicesig.netty.internal.failure.FatalErrors;
import org.splicesig.netty.internal.http.MemoryBudget;
import org.splicesig.netty.internal.http.Workers;
import org.splicesig.netty.internal.websocket.WebSocketTransport;

/** Puts a gateway's parts together, and takes them apart in the opposite order. */
public final class RunningGateway {
  private static final Logger LOG = LoggerFactory.getLogger(RunningGateway.class);

  /** How long a request has to get its answer out, once that can only be a failure. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(1);

  private final URI uri;
  private final URI federationUri;
  private final Deque<Closeable> parts;
  private final FatalErrors errors;
  private final CompletableFuture<Void> terminated = new CompletableFuture<>();

  /** Made at the start, since the error may be that no thread can be made. */
  private final Thread stopper = new Thread(this::stopAfterAnError, "splicesig-stop");

  private RunningGateway(URI uri, URI federationUri, Deque<Closeable> parts, FatalErrors errors) {
    this.errors = errors;
    this.federationUri = federationUri;
    this.uri = uri;
    this.parts = parts;
  }

  public static RunningGateway start(Path path, Surroundings surroundings) throws IOException {
    Deque<Closeable> parts = new ArrayDeque<>();
    var errors = new FatalErrors();
    try {
      Directory directory = Directory.open(path, surroundings.environment());
      parts.push(directory.claim());
      Optional<DataSource> pool = openPool(directory, parts);
      RunningGateway server =
          assemble(
              pool.map(directory::through).orElse(directory), pool, surroundings, parts, errors);
      server.stopper.start();
      return server;
    } catch (IOException | RuntimeException | Error e) {
      close(parts, errors);
      throw e;
    }
  }

  private static Optional<DataSource> openPool(Directory directory, Deque<Closeable> parts)
      throws IOException {
    if (directory.login().isEmpty()) {
      return Optional.empty();
    }
    PostgresLogin.Pool pool = directory.login().get().openPool();
    parts.push(pool.closer());
    return Optional.of(pool.source());
  }

  private static RunningGateway assemble(
      Directory directory,
      Optional<DataSource> pool,
      Surroundings surroundings,
      Deque<Closeable> parts,
      FatalErrors errors)
      throws IOException {
    OwnKeys.State state = directory.ownKeys().state();
    Config config = state.config();
    config.requireNoMisspeltVariable();
    RequestLimits limits = config.limits();
    VerifyingKey key = state.ring().current();
    // Read before the store is migrated, so that a directory which is refused is left as it was.
    var unusedPeers = directory.peers();
    var unusedTokens = directory.tokens();
    var trust = new PurgingTrust(directory);
    Path store = pool.isPresent() ? directory.path().resolve(Directory.STORE) : directory.store();
    var warnings = new FaultLog();
    Runnable settleKeys =
        () -> warnings.attempt("the directory's copy of the keys", directory.ownKeys()::settle);
    if (directory.isShared()) {
      settleKeys.run();
    }
    SigningKey opened = surroundings.open(config.key().source(), key);

    var metrics = new Metrics();
    parts.push(metrics.registry()::close);
    FederationSettings federation = config.federation();
    var transport =
        new WebSocketTransport(config.connectorToPeers(surroundings.environment()), errors);
    NodeBuilder builder =
        Node.builder(config.origin(), opened)
            .trustStore(trust)
            .transport(transport)
            .meters(metrics.registry())
            .mode(config.mode())
            .keyLimits(config.key().limits())
            .maxWaiting(limits.queueMessages(), limits.memoryBytes());
    pool.ifPresentOrElse(
        source -> builder.store(source, directory.login().orElseThrow().schema()),
        () -> builder.store(store));
    federation.applyTo(builder);
    config.history().applyTo(builder, config.proxies(), surroundings.environment());
    surroundings.node().accept(builder, store);
    Node node;
    try {
      node = builder.start();
    } catch (SigningException e) {
      throw KeyChanger.cannotSign(config, e);
    }
    parts.push(() -> node.close(Duration.ZERO));
    errors.watch(node.terminated());

    var files = new LiveDirectory(directory, trust, node);
    // Before any peer can dial, so that one which has been added again is not turned away.
    files.pollPurges();
    var changer =
        new KeyChanger(
            directory, surroundings, node.keys(), config.key().source().type(), warnings);
    var memory = new MemoryBudget(limits.memoryBytes());
    var workers =
        new Workers(
            "splicesig-worker",
            Math.max(2, Runtime.getRuntime().availableProcessors()),
            memory.limit() / 8,
            errors);
    parts.push(workers::close);
    var status = new StatusRoutes(config, node, files, changer::type, memory, warnings);
    var api = new Api(config, node, transport, files::tokens, memory, status, metrics);
    var listeners = new Listeners(config, memory, workers, errors);
    parts.push(listeners::close);
    URI uri = listeners.openForClients(api.forClients());
    Optional<HostAndPort> forPeers = federation.listen();
    URI federationUri =
        forPeers.isEmpty() ? uri : listeners.openForPeers(forPeers.get(), api.forPeers());
    metrics.gauge("connections", "Open connections", listeners::connections);
    metrics.gauge("memory.used.bytes", "Memory charged to requests", memory::used);
    metrics.gauge("memory.limit.bytes", "Memory allowed for requests", memory::limit);
    metrics.gauge(
        "disk.up",
        "1 while the directory can be read and the store written",
        () -> status.diskFaults().isEmpty() ? 1 : 0);

    var tasks = new RepeatingTasks(errors);
    parts.push(tasks::close);
    tasks.every(Duration.ofMillis(250), files::poll);
    tasks.every(Duration.ofMillis(250), files::pollPurges);
    tasks.every(Duration.ofMillis(50), changer::step);
    if (directory.isShared()) {
      tasks.every(Duration.ofMillis(500), settleKeys);
    }
    tasks.every(Duration.ofSeconds(1), () -> listeners.renew(warnings));
    // What is left when time runs out is failed while its connection can still be told so.
    parts.push(
        () -> {
          listeners.drain(errors.first().isEmpty() ? limits.shutdown() : Duration.ZERO);
          node.close(Duration.ZERO);
          listeners.drain(LAST_ANSWERS);
        });
    LOG.info(
        "{} signs with key {} ({}, {}) at {}",
        config.origin(),
        key.id(),
        key.algorithm(),
        opened.provider(),
        uri);
    forPeers.ifPresent(address -> LOG.info("peers dial {}", federationUri));
    return new RunningGateway(uri, federationUri, parts, errors);
  }

  public URI federationUri() {
    return federationUri;
  }

  public URI uri() {
    return uri;
  }

  /** Completes once it has stopped; exceptionally, if there has been an error. */
  public CompletionStage<Void> terminated() {
    return terminated.minimalCompletionStage();
  }

  private void stopAfterAnError() {
    try {
      errors.await();
    } catch (InterruptedException e) {
      return; // It has been closed.
    }
    close();
  }

  /** Answers what was accepted, and then stops. */
  public void close() {
    try {
      stopParts();
    } finally {
      errors
          .first()
          .ifPresentOrElse(terminated::completeExceptionally, () -> terminated.complete(null));
      stopper.interrupt();
    }
  }

  private synchronized void stopParts() {
    if (!parts.isEmpty()) {
      LOG.info("stopping: no new connections, and accepted requests are being finished");
      close(parts, errors);
      errors.first().ifPresentOrElse(RunningGateway::logEnd, () -> LOG.info("stopped"));
    }
  }

  private static void logEnd(Error error) {
    // Only the JVM's own messages are sure to quote no request.
    boolean own = error instanceof VirtualMachineError || error instanceof LinkageError;
    LOG.error(
        "stopped by {} at {}",
        own ? error.toString() : error.getClass().getName(),
        error.getStackTrace());
  }

  private static void close(Deque<Closeable> parts, FatalErrors errors) {
    while (!parts.isEmpty()) {
      errors.run(() -> close(parts.pop()));
    }
  }

  private static void close(Closeable part) {
    try {
      part.close();
    } catch (IOException | RuntimeException e) {
      LOG.error("a part of the gateway did not stop cleanly", e);
    }
  }
}
