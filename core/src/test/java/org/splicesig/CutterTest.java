package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.splicesig.internal.tree.Siblings;

class CutterTest {
  private static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);
  private static final Verifier VERIFIER = Verifier.of(TrustedKeys.of("a", KEY.verifyingKey()));

  private static SignedBatch sign(SigningKey key, Stream<Message> messages) {
    try (SignQueue queue = MerkleSigner.builder("a", key).start()) {
      return queue.submitAll(messages.map(Outgoing::of).toList()).toCompletableFuture().join();
    }
  }

  private static SignedBatch sign(int count) {
    return sign(
        KEY,
        IntStream.range(0, count).mapToObj(i -> Message.of(new byte[] {(byte) i}, "c" + i % 3)));
  }

  @Test
  void anySubsetIsValidAndIsWhatItsSingleMessagesMergeInto() throws Exception {
    var random = new Random(1);
    for (int size = 1; size <= 70; size++) {
      SignedBatch batch = sign(size);
      Cutter whole = Cutter.of(batch.bundles().get(0));
      for (int trial = 0; trial < 5; trial++) {
        int[] indexes =
            random.ints(1 + random.nextInt(size), 0, size).sorted().distinct().toArray();
        Bundle cut = whole.bundle(indexes);
        List<SignedMessage> singles = IntStream.of(indexes).mapToObj(batch::cut).toList();

        assertThat(VERIFIER.verify(cut).isValid()).isTrue();
        assertThat(cut.split()).isEqualTo(singles);
        assertThat(Bundle.merge(singles, size)).containsExactly(cut);
      }
    }
  }

  @Test
  void indexesThatWouldMakeAMalformedBundleAreRefused() {
    Cutter cutter = Cutter.ofWellFormed(sign(3).bundles().get(0));
    assertThatThrownBy(cutter::bundle).hasMessageContaining("at least one");
    assertThatThrownBy(() -> cutter.bundle(1, 1)).hasMessageContaining("must ascend");
    assertThatThrownBy(() -> cutter.bundle(2, 0)).hasMessageContaining("must ascend");
    assertThatThrownBy(() -> cutter.bundle(0, 3)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> cutter.inspection().id(3))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void onlyALaterLeafUnderTheSameRootSignatureIsMerged() {
    SignedBatch batch = sign(3);
    byte[] damaged = batch.cut(2).signature();
    damaged[damaged.length - 1] ^= 1;
    SignedMessage forged = SignedMessage.of("a", batch.cut(2).message(), damaged);
    assertThat(Stream.of(batch.cut(2), batch.cut(1), batch.cut(0), sign(3).cut(2), forged))
        .map(next -> Bundle.merge(List.of(batch.cut(1), next), 10).size())
        .containsExactly(1, 2, 2, 2, 2);
    assertThat(Bundle.merge(batch.split(), 2))
        .map(bundle -> bundle.messages().size())
        .containsExactly(2, 1);
  }

  @Test
  void aSignatureComesApartAndJoinsAgainWhereverItCameFrom() throws Exception {
    SignedBatch batch = sign(20);
    Bundle bundle = batch.bundles().get(0);
    for (Signed own : List.of(batch.cut(3), batch.cut(19), bundle, bundle.cut(3))) {
      byte[] unknownField = {15 << 3, 1};
      Bundle arrived = Bundle.of("a", own.messages(), Bytes.concat(own.signature(), unknownField));
      byte[] root = own.inspect().rootSignature();
      for (SignatureParts parts : List.of(SignatureParts.of(own), SignatureParts.of(arrived))) {
        assertThat(parts.rootSignature()).isEqualTo(ByteBuffer.wrap(root));
        assertThat(SignatureParts.join(parts.proof(), root))
            .isEqualTo(own.signature())
            .hasSize(own.signatureLength());
      }
    }
  }

  /** A copy of the root signature for each message would be 256 MiB. */
  @Test
  void splittingCopiesNoRootSignature() throws Exception {
    Bundle genuine = sign(4096).bundles().get(0);
    byte[] padded = SignatureParts.join(SignatureParts.of(genuine).proof(), new byte[65_536]);
    Bundle bundle = Bundle.of("a", genuine.messages(), padded);
    assertThat(bytesAllocatedBy(bundle::split)).isLessThan(4 << 20);
    assertThat(bytesAllocatedBy(() -> List.copyOf(bundle.split()))).isLessThan(16 << 20);
  }

  @Test
  void nothingCutFromABatchOrItsEvidenceCopiesItsRootSignature() throws Exception {
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_87);
    int count = 2048;
    SignedBatch batch;
    try (SignQueue queue = MerkleSigner.builder("a", key).maxBatch(count).start()) {
      List<Outgoing> messages =
          IntStream.range(0, count)
              .mapToObj(i -> Outgoing.of(Message.of(new byte[0]), SpliceHint.of(i)))
              .toList();
      batch = queue.submitAll(messages).toCompletableFuture().join();
    }
    Verifier verifier = Verifier.of(TrustedKeys.of("a", key.verifyingKey()));
    var valid = (Verdict.Valid) verifier.verify(batch.bundles().get(0));
    long oneCopyEach = (long) count * batch.cut(0).inspect().rootSignature().length;
    assertThat(bytesAllocatedBy(() -> List.copyOf(valid.splitEvidence()))).isLessThan(oneCopyEach);
    assertThat(bytesAllocatedBy(batch::bundlesByHint)).isLessThan(oneCopyEach);
    assertThat(bytesAllocatedBy(batch::split)).isLessThan(oneCopyEach / Siblings.LEAVES);
  }

  private static long bytesAllocatedBy(Callable<?> work) throws Exception {
    work.call(); // Loads the classes.
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.call();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  @Test
  void threadsMayShareASplitBundle() throws Exception {
    SignedBatch batch = sign(1000);
    assertThat(batch.bundles().get(0).split().parallelStream().toList()).isEqualTo(batch.split());
  }

  @Test
  void aMalformedMessageHasNoId() {
    SignedMessage malformed = SignedMessage.of("a", Message.of(new byte[0]), new byte[] {8, 2});
    assertThatThrownBy(malformed::id)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("version 2");
  }

  @Test
  void aMessageIsReadFromABufferAndViewedAsOne() {
    ByteBuffer buffer = ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 2);
    Message message = Message.of(buffer, "c");
    assertThat(message).isEqualTo(Message.of(new byte[] {2, 3}, "c"));
    assertThat(message.buffer()).contains(buffer).get().matches(ByteBuffer::isReadOnly);
    assertThat(message.withoutBytes().buffer()).isEmpty();
  }

  @Test
  void aMessageSignedAgainWithItsSaltKeepsItsIdentityAndNoOtherDoes() throws Exception {
    Cutter first = Cutter.of(sign(3).bundles().get(0));
    SigningKey next = SigningKey.generate(Algorithm.ECDSA_P256);
    SignedBatch again = sign(next, Stream.of(first.messages().get(2), first.forSigningAgain(2)));
    assertThat(again.cut(0).id()).isNotEqualTo(first.inspection().id(2));
    assertThat(again.cut(1).id()).isEqualTo(first.inspection().id(2));
    assertThat(Verifier.of(TrustedKeys.of("a", next.verifyingKey())).verify(again.cut(1)).isValid())
        .isTrue();
  }
}
