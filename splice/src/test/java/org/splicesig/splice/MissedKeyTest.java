package org.splicesig.splice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.splice.Sender.KEY;
import static org.splicesig.splice.Sender.ORIGIN;
import static org.splicesig.splice.Sender.drain;
import static org.splicesig.splice.Sender.join;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.KeyStatus;
import org.splicesig.SignedMessage;
import org.splicesig.Submitter;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;

/** Lookups that fail or find no key are remembered for a while. */
class MissedKeyTest {
  private static final long LIFETIME = Duration.ofSeconds(5).toNanos();
  private static final KeyStatus FOUND = KeyStatus.trusted(KEY.verifyingKey());

  private final AtomicLong now = new AtomicLong();
  private final AtomicInteger lookups = new AtomicInteger();
  private final TrustedKeys keys = TrustedKeys.empty();
  private final SignedMessage genuine = new Sender(1).run(1).get(0);
  private CompletableFuture<KeyStatus> answer =
      CompletableFuture.completedFuture(KeyStatus.unknown());
  private final VerifyQueue.Builder builder =
      SplicedVerifier.builder(keys)
          .clock(now::get)
          .resolver(
              (origin, keyId) -> {
                lookups.incrementAndGet();
                return answer;
              });
  private VerifyQueue.Manual queue = builder.manual();

  private Verdict verify(String submitter, String origin) {
    var signed = SignedMessage.of(origin, genuine.message(), genuine.signature());
    var verdict = queue.force(queue.submit(Submitter.of(submitter), signed));
    drain(queue);
    return join(verdict);
  }

  private static boolean undecided(Verdict verdict) {
    return ((Verdict.UnknownKey) verdict).undecided();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void copiesShareOneLookupAndMayPassLater(boolean fails) {
    if (fails) {
      answer = CompletableFuture.failedFuture(new IOException("no route"));
    }
    assertThat(undecided(verify("peer", ORIGIN))).isEqualTo(fails);
    answer = CompletableFuture.completedFuture(FOUND);
    now.set(LIFETIME - 1);
    for (int i = 0; i < 2000; i++) {
      assertThat(undecided(verify("peer", ORIGIN))).isTrue();
    }
    assertThat(verify("other", ORIGIN).reason()).contains(fails ? "no route" : "found none");
    assertThat(lookups).hasValue(1);
    now.set(LIFETIME);
    assertThat(verify("peer", ORIGIN).isValid()).isTrue();
  }

  @Test
  void aKeyThatIsAddedCountsAtOnce() {
    verify("peer", ORIGIN);
    keys.add(ORIGIN, KEY.verifyingKey());
    assertThat(verify("peer", ORIGIN).isValid()).isTrue();
  }

  @Test
  void aLifetimeOfZeroRemembersNothing() {
    queue = builder.missedKeyLifetime(Duration.ZERO).manual();
    assertThat(undecided(verify("peer", ORIGIN))).isFalse();
    assertThat(undecided(verify("peer", ORIGIN))).isFalse();
    assertThat(lookups).hasValue(2);
  }

  @Test
  void aFloodOfMadeUpKeysUsesUpOnlyItsSubmittersLookups() {
    for (int i = 0; i < 1000; i++) {
      assertThat(undecided(verify("flooder", i + ".example"))).isEqualTo(i >= 256);
    }
    assertThat(lookups).hasValue(256);
    answer = CompletableFuture.completedFuture(FOUND);
    assertThat(verify("honest", ORIGIN).isValid()).isTrue();
    now.set(LIFETIME);
    verify("flooder", "another.example");
    assertThat(lookups).hasValue(258);
  }

  @Test
  void aMissCountsAgainstALargeSubmitterAndDoesNotKeepIt() throws InterruptedException {
    String padding = "x".repeat(16 << 10);
    List<WeakReference<String>> submitters = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      String submitter = "x".repeat(padding.length()); // Equal each time, but a new object.
      submitters.add(new WeakReference<>(submitter));
      verify(submitter, i + ".example");
    }
    assertThat(lookups).hasValue(256);
    for (int i = 0; i < 20 && submitters.get(0).get() != null; i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(submitters.get(0).refersTo(null)).isTrue();
    verify("other" + padding, "other.example");
    assertThat(lookups).hasValue(257);
  }

  @Test
  void manyFloodersTogetherGetNoMoreLookupsThanTheCacheHolds() {
    for (int i = 0; i < 6000; i++) {
      verify("flooder" + i % 40, i + ".example");
    }
    assertThat(lookups).hasValue(4096);
    answer = CompletableFuture.completedFuture(FOUND);
    assertThat(verify("honest", ORIGIN).isValid()).isTrue();
  }
}
