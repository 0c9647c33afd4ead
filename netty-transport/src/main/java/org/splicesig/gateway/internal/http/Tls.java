package org.splicesig.gateway.internal.http;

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
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.TextFiles;

/** A listener's certificate and key, which can be read again when they are renewed. */
public final class Tls {
  private final Config.Tls files;
  private volatile SslContext context;

  public Tls(Config.Tls files) throws IOException {
    this.files = files;
    context = load(files);
  }

  public List<Path> files() {
    return List.of(files.certificate(), files.key());
  }

  /** Reads the files for new connections; if they cannot be used, the old ones stay. */
  public void reload() throws IOException {
    context = load(files);
  }

  /** A handshake signs, so the workers do that part. */
  SslHandler newHandler(ByteBufAllocator allocator, Workers workers) {
    return context.newHandler(allocator, work -> workers.start(0, work));
  }

  private static SslContext load(Config.Tls files) throws IOException {
    byte[] chain = TextFiles.read(files.certificate()).getBytes(UTF_8);
    byte[] key = TextFiles.read(files.key()).getBytes(UTF_8);
    SslContext client;
    try {
      client =
          SslContextBuilder.forClient()
              .trustManager(new ByteArrayInputStream(chain))
              .endpointIdentificationAlgorithm(null)
              .build();
    } catch (IllegalArgumentException e) {
      throw new IOException(files.certificate() + ": tls.certificate must be a PEM chain", e);
    }
    SslContext server;
    try {
      server =
          SslContextBuilder.forServer(
                  new ByteArrayInputStream(chain), new ByteArrayInputStream(key))
              .protocols("TLSv1.3", "TLSv1.2")
              .build();
    } catch (IllegalArgumentException | SSLException e) {
      throw new IOException(
          files.key()
              + ": tls.key must be a PEM private key that is not encrypted, and tls.certificate its chain in order",
          e);
    }
    if (!canShakeHands(client, server)) {
      throw new IOException(
          files.key() + ": tls.key does not match the first certificate in " + files.certificate());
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
