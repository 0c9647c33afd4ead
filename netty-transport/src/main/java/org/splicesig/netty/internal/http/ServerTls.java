package org.splicesig.netty.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;
import org.splicesig.netty.internal.files.TextFiles;

/** A listener's certificate and key, which can be read again when they are renewed. */
public final class ServerTls {
  /** All handshakes take turns as one client, under a name that no token can have. */
  private static final String HANDSHAKES = "(handshakes)";

  private final Path certificate;
  private final Path key;
  private volatile SslContext context;

  public ServerTls(Path certificate, Path key) throws IOException {
    this.certificate = certificate;
    this.key = key;
    context = load();
  }

  public List<Path> files() {
    return List.of(certificate, key);
  }

  /** Reads the files for new connections; if they cannot be used, the old ones stay. */
  public void reload() throws IOException {
    context = load();
  }

  /** A handshake signs, so the workers do that part. */
  SslHandler newHandler(ByteBufAllocator allocator, Workers workers) {
    return context.newHandler(allocator, work -> workers.start(HANDSHAKES, 0, work));
  }

  private SslContext load() throws IOException {
    byte[] chain = TextFiles.read(certificate).getBytes(UTF_8);
    byte[] secret = TextFiles.read(key).getBytes(UTF_8);
    SslContext client;
    try {
      client =
          SslContextBuilder.forClient()
              .trustManager(new ByteArrayInputStream(chain))
              .endpointIdentificationAlgorithm(null)
              .build();
    } catch (IllegalArgumentException e) {
      throw new IOException(certificate + ": tls.certificate must be a PEM chain", e);
    }
    SslContext server;
    try {
      server =
          SslContextBuilder.forServer(
                  new ByteArrayInputStream(chain), new ByteArrayInputStream(secret))
              .protocols("TLSv1.3", "TLSv1.2")
              .build();
    } catch (IllegalArgumentException | SSLException e) {
      throw new IOException(
          key
              + ": tls.key must be a PEM private key that is not encrypted, and tls.certificate its chain in order",
          e);
    }
    if (!canShakeHands(client, server)) {
      throw new IOException(
          key + ": tls.key does not match the first certificate in " + certificate);
    }
    return server;
  }

  /** Java takes a key that is not the certificate's without a word, and fails each client later. */
  private static boolean canShakeHands(SslContext client, SslContext server) {
    SslHandler asking = client.newHandler(ByteBufAllocator.DEFAULT);
    var sides =
        List.of(
            new EmbeddedChannel(asking),
            new EmbeddedChannel(server.newHandler(ByteBufAllocator.DEFAULT)));
    for (int turn = 0; turn < 8 && !asking.handshakeFuture().isDone(); turn++) {
      for (Object record; (record = sides.get(turn % 2).readOutbound()) != null; ) {
        sides.get(1 - turn % 2).pipeline().fireChannelRead(record).fireChannelReadComplete();
      }
    }
    boolean shaken = asking.handshakeFuture().isSuccess();
    for (EmbeddedChannel side : sides) {
      side.pipeline().close().cancel(false);
      side.releaseOutbound();
    }
    return shaken;
  }
}
