package org.splicesig.gateway.internal.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.Cutter;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.directory.Peer;
import org.splicesig.gateway.internal.directory.Peers;
import org.splicesig.gateway.internal.store.Database;

/** A trusted key that throws gives a verdict of {@code unknown-key} that is undecided. */
class PublisherTest {
  private static final String PEER = "m.example";

  private final SigningKey key = SigningKey.generate(Algorithm.ED25519);
  private int failures;
  private long nanos;
  private Database database;
  private Publisher publisher;

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @BeforeEach
  void storeOneMessage(@TempDir Path dir) throws IOException {
    VerifyingKey failing =
        proxy(
            VerifyingKey.class,
            (self, method, arguments) -> {
              if (method.getName().equals("verify") && failures-- > 0) {
                throw new IllegalStateException("the provider is not ready");
              }
              return method.getName().equals("equals")
                  ? self == arguments[0]
                  : method.invoke(key.verifyingKey(), arguments);
            });
    Site site = new Site(dir);
    var state = site.directory.keys().state();
    var peers = new Peers(List.of(new Peer(PEER, null, List.of(), List.of(failing))), List.of());
    var roster = new Roster(site.origin, state.ring(), peers);
    Host host = proxy(Host.class, (self, method, none) -> roster);
    database =
        new Database(
            site.directory.store(), InstantSource.system(), new SecureRandom(), Database.Disk.REAL);
    var services = new Services(state.config().federation(), database, host, null, () -> nanos);
    publisher = new Publisher(services, fork -> {});
    try (SignQueue queue = MerkleSigner.builder(PEER, key).start()) {
      var signed = queue.submitAll(List.of(Outgoing.of(Message.of("hi".getBytes(UTF_8), "room"))));
      Cutter bundle = Cutter.ofWellFormed(signed.toCompletableFuture().join().bundles().get(0));
      database.change(
          tables -> {
            tables.inbox.setLastId(PEER, ByteString.copyFromUtf8("id"));
            tables.inbox.add(PEER, bundle, new int[] {0});
          });
    }
  }

  @AfterEach
  void close() {
    database.close();
  }

  private long publishAll() {
    while (publisher.round(PEER, true, tables -> tables.inbox.waiting(PEER, "room", 9)).worked()) {
      // Each round settles pieces, or brings some back.
    }
    return publisher.published();
  }

  @Test
  void aKeyThatFailsOnceDelaysNothing() {
    failures = 1;
    assertThat(publishAll()).isOne();
  }

  @Test
  void whatAKeyKeepsFailingOnIsSetAsideAndTriedAgain() {
    failures = Integer.MAX_VALUE;
    assertThat(publishAll()).isZero();
    assertThat(database.read(tables -> tables.inbox.backlog(PEER)).setAside()).isOne();

    failures = 0;
    nanos += Duration.ofMinutes(1).toNanos();
    assertThat(publisher.isReleasing(PEER)).isTrue();
    assertThat(publishAll()).isOne();
  }
}
