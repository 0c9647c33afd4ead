package org.splicesig.cli.demo;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.server.Gateway;
import org.splicesig.gateway.server.GatewayDirectory;

/** Gateways on loopback, in a temporary folder. Closing stops them and removes it. */
final class Gateways implements Closeable {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** A gateway's client, the URL for its peers, and its files. */
  record Running(GatewayClient client, URI url, GatewayDirectory directory) {}

  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Closer parts = Closer.create();
  private final Path folder;

  Gateways(Path parent) throws IOException {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    folder = Files.createTempDirectory(parent, "splicesig-demo");
    // Their work is short, so Ctrl-C waits for it, and leaves no folder behind.
    var closed = new CountDownLatch(1);
    parts.register(closed::countDown);
    parts.register(() -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE));
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  boolean unused = Uninterruptibles.awaitUninterruptibly(closed, GRACE);
                }));
  }

  Running start(String origin, SigningKey key, Peer... peers) throws IOException {
    Path path = folder.resolve(origin);
    GatewayDirectory directory = GatewayDirectory.create(path, origin, "127.0.0.1:0", key);
    directory.trust().changePeers(none -> new PeerList(List.of(peers), List.of()));
    Gateway gateway = Gateway.start(path);
    parts.register(gateway::close);
    String token = Files.readString(directory.firstTokenFile());
    return new Running(
        GatewayClient.of(gateway.uri(), token, http, TIMEOUT), gateway.federationUri(), directory);
  }

  static Peer peer(String origin, VerifyingKey key, @Nullable URI url) {
    return new Peer(origin, url == null ? null : url.toString(), List.of(), List.of(key));
  }

  static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }
}
