package org.splicesig.gateway.internal.server;

import com.google.common.net.HostAndPort;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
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
import org.splicesig.gateway.internal.failure.FatalErrors;
import org.splicesig.gateway.internal.http.Memory;
import org.splicesig.gateway.internal.http.Workers;
import org.splicesig.gateway.internal.store.Database;
import org.splicesig.splice.SplicedVerifier;

/** Puts a gateway's parts together, and takes them apart in the opposite order. */
public final class Server {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  /** How long a request has to get its answer out, once that can only be a failure. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(1);

  private final URI uri;
  private final URI federationUri;
  private final Deque<Closeable> parts;
  private final FatalErrors errors;
  private final CompletableFuture<Void> terminated = new CompletableFuture<>();

  /** Made at the start, since the error may be that no thread can be made. */
  private final Thread stopper = new Thread(this::stopAfterAnError, "splicesig-stop");

  private Server(URI uri, URI federationUri, Deque<Closeable> parts, FatalErrors errors) {
    this.errors = errors;
    this.federationUri = federationUri;
    this.uri = uri;
    this.parts = parts;
  }

  public static Server start(Path path, Surroundings surroundings) throws IOException {
    Deque<Closeable> parts = new ArrayDeque<>();
    var errors = new FatalErrors();
    try {
      Server server = assemble(Directory.open(path), surroundings, parts, errors);
      server.stopper.start();
      return server;
    } catch (IOException | RuntimeException | Error e) {
      close(parts, errors);
      throw e;
    }
  }

  private static Server assemble(
      Directory directory, Surroundings surroundings, Deque<Closeable> parts, FatalErrors errors)
      throws IOException {
    KeyChanger.Opener opener =
        (source, key) -> surroundings.keys().apply(source.open(key, surroundings.environment()));
    parts.push(directory.claim());
    OwnKeys.State state = directory.keys().state();
    Config config = state.config();
    Limits limits = config.limits();
    var contents = new Contents(directory, config.origin(), state.ring());
    var database =
        new Database(
            directory.store(), surroundings.clock(), new SecureRandom(), surroundings.disk());

    parts.push(database);

    VerifyingKey key = state.ring().current();
    SigningKey opened = opener.open(config.key().source(), key);
    var signer = new Signer(config, opened, contents.trusted(), errors);
    parts.push(signer::close);
    directory.keys().remember(key);
    VerifyQueue verifier = verifier(contents.trusted());
    errors.watch(verifier.terminated());
    parts.push(() -> verifier.close(Duration.ZERO));

    var federation =
        new Federation(
            config, database, contents, signer, forkAlarm(), surroundings.linkThreads(), errors);
    parts.push(federation::close);

    var memory = new Memory(limits.memoryBytes());
    var workers =
        new Workers(
            Math.max(2, Runtime.getRuntime().availableProcessors()), memory.limit() / 8, errors);
    parts.push(workers::close);
    var warnings = new Faults();
    var metrics = new Metrics(signer, verifier, memory, contents, federation);
    parts.push(metrics::close);
    var api = new Api(config, contents, signer, verifier, memory, warnings, metrics, federation);
    var listeners = new Listeners(config, memory, workers, errors);
    parts.push(listeners::close);
    URI uri = listeners.openForClients(api.forClients());
    Optional<HostAndPort> forPeers = config.federation().listen();
    URI federationUri =
        forPeers.isEmpty() ? uri : listeners.openForPeers(forPeers.get(), api.forPeers());
    metrics.countConnections(listeners::connections);

    var changer = new KeyChanger(directory, opener, signer, contents::ring, warnings);
    var upkeep = new Upkeep(errors);
    parts.push(upkeep::close);
    upkeep.every(Duration.ofMillis(50), signer::tick);
    upkeep.every(Duration.ofMillis(250), contents::poll);
    upkeep.every(Duration.ofSeconds(1), changer::step);
    upkeep.every(Duration.ofSeconds(1), () -> listeners.renew(warnings));
    federation.start(upkeep);
    // What is left when time runs out is failed while its connection can still be told so.
    parts.push(
        () -> {
          listeners.drain(errors.first().isEmpty() ? limits.shutdown() : Duration.ZERO);
          federation.acceptor.close();
          signer.close();
          verifier.close(Duration.ZERO);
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
    return new Server(uri, federationUri, parts, errors);
  }

  /** Requests are charged to the server's memory before they get here, so it needs no bound. */
  private static VerifyQueue verifier(TrustedKeys keys) {
    return SplicedVerifier.builder(keys).maxBytes(Long.MAX_VALUE / 2).onFork(forkAlarm()).start();
  }

  /** A signer can make any number of forks, so only each origin's first is logged. */
  private static Consumer<Fork> forkAlarm() {
    Set<String> logged = ConcurrentHashMap.newKeySet();
    return fork -> {
      if (logged.add(fork.first().origin())) {
        LOG.warn(
            "{} has signed two different roots for one tree, at size {}; /v1/status counts any more",
            fork.first().origin(),
            fork.size());
      }
    };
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
      errors.first().ifPresentOrElse(Server::logEnd, () -> LOG.info("stopped"));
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
