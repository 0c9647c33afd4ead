package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Multimaps;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.splicesig.internal.format.SignatureWriter;
import org.splicesig.internal.tree.GrowingTree;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.value.Proof;
import org.splicesig.internal.value.SignedValue;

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
  void partsInAnyOrderJoinIntoTheBundleOfAllTheirMessages() throws Exception {
    var random = new Random(2);
    for (int size = 1; size <= 70; size++) {
      Cutter whole = Cutter.of(sign(size).bundles().get(0));
      int[] indexes = random.ints(size, 0, size).sorted().distinct().toArray();
      List<Cutter> parts = new ArrayList<>();
      for (List<Integer> group :
          Multimaps.asMap(Multimaps.index(Ints.asList(indexes), unused -> random.nextInt(5)))
              .values()) {
        parts.add(Cutter.of(whole.bundle(Ints.toArray(group))));
      }
      Collections.shuffle(parts, random);

      assertThat(Cutter.join(parts)).isEqualTo(whole.bundle(indexes));
      assertThat(VERIFIER.verify(Cutter.join(parts)).isValid()).isTrue();
    }
  }

  /** Returns a bundle of a whole tree of 20 that is spliced to some earlier sizes. */
  private static Cutter spliced(long... sizes) throws MalformedException {
    Bundle plain = sign(20).bundles().get(0);
    Proof proof = Proof.of((SignedValue) plain);
    var tree = new GrowingTree(new Hasher(), 20);
    ByteBuffer salts = ByteBuffer.allocate(20 * Hasher.SALT);
    for (int i = 0; i < 20; i++) {
      byte[] leaf = proof.id(i).leafHash();
      tree.append(1, (unused, out, at) -> System.arraycopy(leaf, 0, out, at, Hasher.HASH));
      salts.put(proof.salt(i));
    }
    var shape = new Shape(20, Longs.toArray(proof.leaves()), sizes);
    var writer = new SignatureWriter(proof.tree(), tree.snapshot(), proof.rootSignature());
    return Cutter.of(Bundle.of("a", plain.messages(), writer.write(shape, salts.array(), 0)));
  }

  @Test
  void oneSpliceCanBeKeptAndAJoinHasThoseOfItsFirstPart() throws Exception {
    Cutter whole = spliced(3, 7, 13);
    Cutter early = Cutter.of(whole.bundle(15, 17));
    Cutter late = Cutter.of(whole.withoutSplices().bundle(16, 19));

    for (long size : List.of(3L, 7L, 13L)) {
      Bundle joined = Cutter.join(List.of(early.withOnlySplice(size), late));

      assertThat(joined).isEqualTo(whole.withOnlySplice(size).bundle(15, 16, 17, 19));
      assertThat(joined.inspect().splices()).containsExactly(size);
      assertThat(joined.inspect().root(size)).isEqualTo(whole.inspection().root(size));
      assertThat(VERIFIER.verify(joined).isValid()).isTrue();
    }
    assertThat(Cutter.join(List.of(late, early)).inspect().splices()).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> whole.withOnlySplice(4));
    assertThatIllegalArgumentException().isThrownBy(() -> late.withOnlySplice(3));
  }

  @Test
  void partsThatAreNotOfOneBundleAreNotJoined() throws Exception {
    Cutter whole = Cutter.of(sign(3).bundles().get(0));
    Cutter first = Cutter.of(whole.bundle(0, 1));
    Cutter overlapping = Cutter.of(whole.bundle(1, 2));
    Cutter foreign = Cutter.of(sign(3).cut(2));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cutter.join(List.of(first, overlapping)))
        .withMessageContaining("twice");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cutter.join(List.of(first, foreign)))
        .withMessageContaining("checkpoints differ");
    assertThatIllegalArgumentException().isThrownBy(() -> Cutter.join(List.of()));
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
    assertThat(bytesAllocatedBy(batch::split)).isLessThan(oneCopyEach / 16);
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
