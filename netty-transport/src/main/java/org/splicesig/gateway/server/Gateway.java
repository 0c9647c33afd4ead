package org.splicesig.gateway.server;

import com.fasterxml.jackson.core.StreamReadConstraints;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.splicesig.gateway.internal.server.RunningGateway;
import org.splicesig.gateway.internal.server.Surroundings;
import org.splicesig.netty.internal.failure.NettyVersion;
import org.splicesig.spi.LeastVersion;

/**
 * A gateway that runs in this process. It logs through SLF4J, and never a message, token or key.
 * Safe for any thread. It keeps the JVM alive until it has stopped.
 */
public final class Gateway implements AutoCloseable {
  private final RunningGateway server;

  private Gateway(RunningGateway server) {
    this.server = server;
  }

  /** Starts as {@link #start(Path, Map)} does, with this process's environment. */
  public static Gateway start(Path directory) throws IOException {
    return start(directory, System.getenv());
  }

  /**
   * Starts the gateway of a directory that {@code splicesig init} made, and returns once its key
   * has made a test signature and it is listening. It never makes a key.
   *
   * @param environment where settings, and the passwords of a key and a database, are looked up
   * @throws IOException with one line that names the cause, if the directory is in use or is a
   *     later release's, or its settings, store, key or address cannot be used
   */
  public static Gateway start(Path directory, Map<String, String> environment) throws IOException {
    NettyVersion.require();
    LeastVersion.require("jackson-core", "2.15", () -> StreamReadConstraints.class);
    LeastVersion.require("micrometer-registry-prometheus", "1.13", () -> PrometheusConfig.class);
    return new Gateway(RunningGateway.start(directory, Surroundings.real(environment)));
  }

  /** Returns where it listens, with the port that the system chose if the setting was 0. */
  public URI uri() {
    return server.uri();
  }

  /** Returns the URL to give peers: that of {@code federation.listen}, or else {@link #uri}. */
  public URI federationUri() {
    return server.federationUri();
  }

  /**
   * Returns the stage that completes once the gateway has stopped and freed its directory: normally
   * after {@link #close}, and exceptionally with the {@link Error} that stopped it. An error in any
   * of its queues or threads stops it, and fails the requests in hand; nothing that was
   * acknowledged is lost. The process should then exit, for its supervisor to restart. Completing
   * or cancelling the stage does not affect the gateway.
   */
  public CompletionStage<Void> terminated() {
    return server.terminated();
  }

  /**
   * Stops listening, answers each request whose head has arrived, and frees the directory. What
   * still waits for the key after {@code limits.shutdown_seconds} gets a 503. What peers have not
   * acknowledged goes after the next start. A second call does nothing.
   */
  @Override
  public void close() {
    server.close();
  }
}
