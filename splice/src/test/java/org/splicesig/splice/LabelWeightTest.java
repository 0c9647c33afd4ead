package org.splicesig.splice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.splice.Sender.KEY;
import static org.splicesig.splice.Sender.ORIGIN;
import static org.splicesig.splice.Sender.inspect;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.splicesig.Group;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.Submitter;
import org.splicesig.VerifyQueue;

/**
 * Hints, groups and submitters count against a queue's memory, and the signer keeps no large one.
 */
class LabelWeightTest {
  private static final int SIZE = 16 << 10;
  private static final int MIB = 1 << 20;
  private static final String TEXT = "x".repeat(SIZE);

  private record Room(String name) {}

  static Stream<Supplier<Object>> large() {
    return Stream.of(
        () -> TEXT,
        () -> List.of("bob", List.of(TEXT)),
        () -> Map.of("room", TEXT),
        () -> new Room(TEXT),
        () -> ByteBuffer.allocate(SIZE));
  }

  private static long accepted(Supplier<Boolean> trySubmit) {
    return Stream.generate(trySubmit).takeWhile(Boolean::booleanValue).count();
  }

  @ParameterizedTest
  @MethodSource("large")
  void aQueueHoldsNoMoreLabelsThanItsBound(Supplier<Object> label) {
    SignQueue signer = SplicedSigner.builder(ORIGIN, KEY).maxBytes(MIB).manual();
    var verifiers = SplicedVerifier.builder(Sender.trusted()).maxBytes(MIB).shareBytes(MIB);
    VerifyQueue grouped = verifiers.manual();
    VerifyQueue shared = verifiers.manual();
    SignedMessage signed = new Sender(1).run(1).get(0);
    Message message = signed.message();
    assertThat(
            List.of(
                accepted(() -> signer.trySubmit(message, SpliceHint.of(label.get())).isPresent()),
                accepted(() -> grouped.trySubmit(signed, Group.of(label.get())).isPresent()),
                accepted(() -> shared.trySubmit(Submitter.of(label.get()), signed).isPresent())))
        .allSatisfy(count -> assertThat(count).isBetween(25L, (long) MIB / SIZE));
  }

  @Test
  void aConnectionIsNotAskedForItsText() {
    Object connection =
        new Object() {
          @Override
          public String toString() {
            return TEXT;
          }
        };
    VerifyQueue queue = SplicedVerifier.builder(Sender.trusted()).manual();
    var unused = queue.submit(Submitter.of(connection), new Sender(1).run(1).get(0));
    assertThat(queue.stats().heldBytes()).isLessThan(SIZE);
  }

  @Test
  void aLargeHintSplicesAndIsNotKept() throws InterruptedException {
    Sender sender = new Sender(1);
    WeakReference<Object> first = signWith(sender, 1);
    signWith(sender, 2);
    var again = sender.batch(List.of(List.of(SpliceHint.of(1 + TEXT))));
    assertThat(inspect(again.cut(0)).splices()).containsExactly(1L);
    for (int i = 0; i < 20 && first.get() != null; i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(first.get()).isNull();
    assertThat(inspect(sender.batch("a").cut(0)).treeSize()).isEqualTo(4);
  }

  private static WeakReference<Object> signWith(Sender sender, int number) {
    String key = number + TEXT;
    sender.batch(List.of(List.of(SpliceHint.of(key))));
    return new WeakReference<>(key);
  }

  @Test
  void manyHintsOfMiddlingSizeEndTheTreeEarly() {
    Sender sender = new Sender(1);
    String padding = "x".repeat(250);
    sender.batch(
        IntStream.range(0, 8)
            .mapToObj(
                message ->
                    IntStream.range(0, Outgoing.MAX_HINTS)
                        .mapToObj(i -> SpliceHint.of(message + padding + i))
                        .toList())
            .toList());
    assertThat(inspect(sender.batch("a").cut(0)).treeSize()).isEqualTo(1);
  }
}
