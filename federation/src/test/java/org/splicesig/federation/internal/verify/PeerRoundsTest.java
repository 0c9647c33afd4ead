package org.splicesig.federation.internal.verify;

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
import java.util.Optional;
import java.util.OptionalLong;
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
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.run.QuietClients;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreLimits;
import org.splicesig.federation.internal.store.jdbc.JdbcStore;
import org.splicesig.federation.internal.store.jdbc.SqliteFiles;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;

/** A trusted key that throws gives a verdict of {@code unknown-key} that is undecided. */
class PeerRoundsTest {
  private static final String PEER = "m.example";

  private final SigningKey key = SigningKey.generate(Algorithm.ED25519);
  private int failures;
  private long nanos;
  private Store store;
  private InboxPublisher publisher;
  private final NodeThreads threads = new NodeThreads(Thread::new, new QuietClients(() -> 0));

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
    var peers = new PeerList(List.of(new Peer(PEER, null, List.of(), List.of(failing))), List.of());
    KeyRing ring = new KeyRing(List.of()).withCurrent(key.verifyingKey());
    var trust =
        new LiveTrust("a.example", proxy(TrustStore.class, (self, method, none) -> peers), ring);
    var limits =
        new StoreLimits(OptionalLong.empty(), 1 << 20, 1 << 30, 0, Optional.empty(), Duration.ZERO);
    store =
        new JdbcStore(
            SqliteFiles.open(dir.resolve("store.db")),
            "",
            limits,
            InstantSource.system(),
            new SecureRandom());
    var verifier = new LookAheadVerifier(store, trust.keys(), fork -> {}, threads);
    publisher =
        new InboxPublisher(store, trust, verifier, new PeerActivities(() -> nanos), () -> nanos);
    try (SignQueue queue = MerkleSigner.builder(PEER, key).start()) {
      var signed = queue.submitAll(List.of(Outgoing.of(Message.of("hi".getBytes(UTF_8), "room"))));
      Cutter bundle = Cutter.ofWellFormed(signed.toCompletableFuture().join().bundles().get(0));
      ByteString id = ByteString.copyFromUtf8("id");
      store.receive(
          PEER,
          List.of(new Store.Received(id, bundle, new int[] {0})),
          List.of(),
          id,
          trust.roster());
    }
  }

  @AfterEach
  void close() {
    threads.close();
    store.close();
  }

  private long publishAll() {
    while (publisher.of(PEER).tidy() || publisher.forReader(Selection.of("room"), 9).worked()) {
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
    assertThat(store.inboxTotals(PEER).setAside()).isOne();

    failures = 0;
    assertThat(publishAll()).isZero();
    nanos += Duration.ofMinutes(1).toNanos();

    assertThat(publishAll()).isOne();
  }
}
