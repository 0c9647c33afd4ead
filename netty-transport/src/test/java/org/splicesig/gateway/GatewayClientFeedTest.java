package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.splicesig.gateway.Letters.join;
import static org.splicesig.gateway.Letters.local;
import static org.splicesig.gateway.Letters.numbers;
import static org.splicesig.gateway.Letters.text;
import static org.splicesig.gateway.Letters.texts;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.TrustedKeys;
import org.splicesig.gateway.federation.Relay;

/** Subscriptions. Closing the site shows that one which is cancelled leaves no request behind. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GatewayClientFeedTest {
  /** It waits for longer than closing does. */
  private static final PageRequest FIRST = PageRequest.first().waitUpTo(Duration.ofMinutes(5));

  private final List<Listener> listeners = new ArrayList<>();
  private Site site;
  private GatewayClient client;

  private class Listener implements Flow.Subscriber<Published> {
    final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    final CompletableFuture<Throwable> error = new CompletableFuture<>();
    final BlockingQueue<Published> heard = new LinkedBlockingQueue<>();

    Listener to(MessageFeed feed, long demand) {
      listeners.add(this);
      feed.subscribe(this);
      subscription.join().request(demand);
      return this;
    }

    List<Published> take(int count) throws InterruptedException {
      List<Published> taken = new ArrayList<>();
      while (taken.size() < count) {
        taken.add(heard.take());
      }
      return taken;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription.complete(given);
    }

    @Override
    public void onNext(Published message) {
      heard.add(message);
    }

    @Override
    public void onError(Throwable failure) {
      error.complete(failure);
    }

    @Override
    public void onComplete() {
      error.complete(new AssertionError("a feed never completes"));
    }
  }

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    site = Letters.restartable(dir);
    client = GatewayClient.of(site.uri(), site.token);
  }

  @AfterEach
  void stop() {
    listeners.forEach(listener -> listener.subscription.join().cancel());
    site.close();
  }

  @Test
  void givesNoMoreThanWasRequested() throws Exception {
    write("room", numbers(0, 25));
    Listener listener = new Listener().to(client.follow("room", FIRST.limit(10)), 3);
    listener.subscription.join().request(9);
    assertThat(texts(listener.take(12))).isEqualTo(numbers(0, 12));

    // Its error comes after anything else that the subscription had to give.
    listener.subscription.join().request(0);

    assertThat(listener.error.get()).isInstanceOf(IllegalArgumentException.class);
    assertThat(listener.heard).isEmpty();
  }

  @Test
  void aSubscriberMayAskForOneAtATimeAndCancelInTheMiddleOfAPage() throws Exception {
    write("room", numbers(0, 5_000));
    Listener listener =
        new Listener() {
          @Override
          public void onNext(Published message) {
            if (text(message.signed()).equals("4500")) {
              subscription.join().cancel();
            }
            subscription.join().request(1);
            super.onNext(message);
          }
        }.to(client.follow("room", FIRST), 2);

    assertThat(texts(listener.take(4_501))).isEqualTo(numbers(0, 4_501));
    new Listener().to(client.follow("room", FIRST), Long.MAX_VALUE).take(5_000);
    assertThat(listener.heard).isEmpty();
  }

  @Test
  void resumesAfterALostAnswerAndAfterARestart() throws Exception {
    write("room", numbers(0, 5));
    Listener direct = new Listener().to(client.follow("room", PageRequest.last(2)), 1_000);
    assertThat(texts(direct.take(2))).isEqualTo(numbers(3, 5));
    try (var relay = new Relay(site.uri().getPort())) {
      GatewayClient relayed = GatewayClient.of(URI.create(relay.url()), site.token);
      Listener listener = new Listener().to(relayed.follow("room", FIRST), Long.MAX_VALUE);
      listener.subscription.join().request(Long.MAX_VALUE);
      listener.take(5);
      relay.losingAnswers = true;
      write("room", numbers(5, 10));
      assertThat(texts(direct.take(5))).isEqualTo(numbers(5, 10));
      relay.losingAnswers = false;
      relay.cut();
      write("room", numbers(10, 15));
      assertThat(texts(listener.take(10))).isEqualTo(numbers(5, 15));
    }

    site.stop();
    site.start();
    write("room", numbers(15, 20));

    assertThat(texts(direct.take(10))).isEqualTo(numbers(10, 20));
    assertThat(direct.error).isNotDone();
  }

  @Test
  void followsAPrefixAndGoesOnFromASavedCursor() throws Exception {
    write("room-1", List.of("a"));
    write("other", List.of("b"));
    write("room-2", List.of("c"));
    Published first = new Listener().to(client.followUnder("room-", FIRST), 1).take(1).get(0);

    Listener later = new Listener().to(client.followUnder("room-", FIRST.after(first.cursor())), 9);
    write("room-1", List.of("d"));

    assertThat(text(first.signed())).isEqualTo("a");
    assertThat(texts(later.take(2))).containsExactly("c", "d");
  }

  @Test
  void endsWhenItsCursorIsFromAStoreThatIsGone() throws Exception {
    write("room", List.of("a"));
    Listener listener = new Listener().to(client.follow("room", FIRST), 9);
    listener.take(1);

    site.stop();
    for (String file : List.of("store.db", "store.db-wal", "store.db-shm")) {
      Files.deleteIfExists(site.path.resolve(file));
    }
    site.start();

    assertThat(listener.error.get())
        .isInstanceOfSatisfying(
            GatewayException.class, refusal -> assertThat(refusal.status()).isEqualTo(410));
  }

  @Test
  void givesOnlyWhatItsOwnKeysFindValid() throws Exception {
    TrustedKeys keys = TrustedKeys.empty();
    BlockingQueue<String> rejected = new LinkedBlockingQueue<>();
    MessageFeed feed =
        client
            .follow("room", FIRST)
            .verifiedBy(
                keys,
                (message, verdict) -> rejected.add(text(message.signed()) + " " + verdict.name()));
    Listener listener = new Listener().to(feed, 2);

    write("room", List.of("a"));
    assertThat(rejected.take()).isEqualTo("a unknown-key");
    keys.add(site.origin, site.key.verifyingKey());
    write("room", List.of("b"));
    assertThat(texts(listener.take(1))).containsExactly("b");
    keys.revoke(site.origin, site.key.verifyingKey().id());
    write("room", List.of("c"));

    assertThat(rejected.take()).isEqualTo("c revoked");
    assertThat(listener.heard).isEmpty();
  }

  @Test
  void endsWithWhatTheHandlerOfRejectionsThrows() throws Exception {
    write("room", List.of("a"));
    MessageFeed feed =
        client
            .follow("room", FIRST)
            .verifiedBy(
                TrustedKeys.empty(),
                (message, verdict) -> {
                  throw new IllegalStateException(verdict.name());
                });

    assertThat(new Listener().to(feed, 1).error.get()).hasMessage("unknown-key");
    assertThatIllegalArgumentException().isThrownBy(() -> client.follow("", FIRST.before("1")));
  }

  private void write(String conversation, List<String> texts) {
    join(client.sendAll(texts.stream().map(text -> local(text, conversation)).toList()));
  }
}
