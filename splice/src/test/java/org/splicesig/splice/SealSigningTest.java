package org.splicesig.splice;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.splicesig.Algorithm;
import org.splicesig.Bundle;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.history.Seal;
import org.splicesig.history.SealedBlock;
import org.splicesig.history.Sequence;

/** Seals in the queue of each signing mode, among ordinary messages. */
class SealSigningTest {
  private static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);
  private static final Message SEND = Message.of(new byte[] {1}, "room");
  private static final List<byte[]> BLOCK =
      IntStream.range(0, 100).mapToObj(i -> Hashing.sha256().hashInt(i).asBytes()).toList();

  private final Verifier verifier = Verifier.of(TrustedKeys.of("a", KEY.verifyingKey()));

  private static List<Outgoing> round(int seals) {
    var sequence = new Sequence();
    BLOCK.forEach(sequence::append);
    Seal seal = Seal.of("room", Seal.EVERYONE, sequence, Instant.EPOCH);
    return Collections.nCopies(seals, seal.toSign(BLOCK));
  }

  private static <T> T finish(SignQueue.Manual queue, CompletionStage<T> stage) {
    while (!stage.toCompletableFuture().isDone()) {
      queue.process();
    }
    return stage.toCompletableFuture().join();
  }

  @ParameterizedTest
  @EnumSource
  void aMillionLeavesInTenThousandSealsCostOneRootForEachRound(SigningMode mode)
      throws MalformedException {
    try (SignQueue.Manual queue = mode.builder("a", KEY).manual()) {
      for (int i = 0; i < 10; i++) {
        CompletionStage<SignedMessage> before = queue.submit(SEND, SpliceHint.of("b"));
        CompletionStage<SignedBatch> round = queue.submitAll(round(1000));
        CompletionStage<SignedMessage> after = queue.submit(SEND, SpliceHint.of("b"));
        assertThat(verifier.verify(finish(queue, before)).isValid()).isTrue();
        assertThat(verifier.verify(finish(queue, after)).isValid()).isTrue();

        SignedBatch seals = finish(queue, round);
        for (int index : new int[] {0, 500, 999}) {
          SignedMessage seal = seals.cut(index);
          assertThat(verifier.verify(seal).isValid()).isTrue();
          assertThat(SealedBlock.of(seal, BLOCK).seal().size()).isEqualTo(100);
          assertThat(seal.inspect().checkpoint()).isEqualTo(seals.cut(0).inspect().checkpoint());
        }
      }
      // Ten for the seals, and at most one for each send.
      assertThat(queue.stats().batches()).isBetween(10L, 30L);
      assertThat(queue.stats().signed()).isEqualTo(10_020);
    }
  }

  @Test
  void aBlockCountsAgainstTheQueuesMemoryUntilItIsSigned() {
    try (SignQueue.Manual queue = SplicedSigner.builder("a", KEY).maxBytes(40_000).manual()) {
      CompletionStage<SignedBatch> two = queue.submitAll(round(2));
      assertThat(queue.trySubmitAll(round(1))).isEmpty();
      assertThat(queue.trySubmit(SEND)).isPresent();
      finish(queue, two);
      finish(queue, queue.trySubmitAll(round(2)).orElseThrow());
    }
  }

  @Test
  void aBatchListenerCanBundleSealsHoweverFarApartTheirLeavesAre() {
    List<Bundle> bundles = new ArrayList<>();
    try (SignQueue.Manual queue =
        SplicedSigner.builder("a", KEY)
            .onBatch(batch -> bundles.addAll(batch.bundles()))
            .manual()) {
      finish(queue, queue.submitAll(round(700)));
    }
    assertThat(bundles).hasSize(2).allMatch(bundle -> verifier.verify(bundle).isValid());
    assertThat(bundles).flatMap(Bundle::messages).hasSize(700);
  }
}
