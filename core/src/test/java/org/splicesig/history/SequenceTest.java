package org.splicesig.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.splicesig.MalformedException;

class SequenceTest {
  private static byte[] leaf(int number) {
    return Hashing.sha256().hashInt(number).asBytes();
  }

  /** RFC 6962, section 2.1, word for word. */
  private static byte[] slowRoot(List<byte[]> leaves) {
    if (leaves.size() <= 1) {
      return leaves.isEmpty() ? Hashing.sha256().hashBytes(new byte[0]).asBytes() : leaves.get(0);
    }
    int split = Integer.highestOneBit(leaves.size() - 1);
    byte[] left = slowRoot(leaves.subList(0, split));
    byte[] right = slowRoot(leaves.subList(split, leaves.size()));
    return Hashing.sha256().hashBytes(Bytes.concat(new byte[] {1}, left, right)).asBytes();
  }

  @Test
  void hasTheRootOfRfc6962AtEverySizeEvenIfStoredInBetween() throws MalformedException {
    List<byte[]> leaves = new ArrayList<>();
    var kept = new Sequence();
    byte[] stored = kept.toBytes();
    for (int size = 0; size <= 300; size++) {
      Sequence read = Sequence.fromBytes(stored);
      assertThat(read.size()).isEqualTo(size);
      assertThat(read.root()).isEqualTo(kept.root()).isEqualTo(slowRoot(leaves));
      leaves.add(leaf(size));
      kept.append(leaf(size));
      read.append(leaf(size));
      stored = read.toBytes();
    }
  }

  @Test
  void aCopyGoesOnByItself() {
    Sequence first = Author.sequenceOf(List.of(leaf(0), leaf(1), leaf(2)));
    Sequence second = first.copy();
    second.append(leaf(3));
    first.append(leaf(4));
    assertThat(first.root()).isEqualTo(slowRoot(List.of(leaf(0), leaf(1), leaf(2), leaf(4))));
    assertThat(second.root()).isEqualTo(slowRoot(List.of(leaf(0), leaf(1), leaf(2), leaf(3))));
  }

  @Test
  void theStoredFormIsTheSizeAndThenThePeaks() {
    byte[] size = HexFormat.of().parseHex("0000000000000003");
    assertThat(Author.sequenceOf(List.of(leaf(0), leaf(1), leaf(2))).toBytes())
        .isEqualTo(Bytes.concat(size, slowRoot(List.of(leaf(0), leaf(1))), leaf(2)));
  }

  @Test
  void refusesBytesOfAnotherLength() {
    byte[] stored = Author.sequenceOf(List.of(leaf(0))).toBytes();
    for (int length : new int[] {0, 7, 8, 39, 41, 72}) {
      assertThatThrownBy(() -> Sequence.fromBytes(Arrays.copyOf(stored, length)))
          .isInstanceOf(MalformedException.class);
    }
    assertThatThrownBy(() -> new Sequence().append(new byte[33])).hasMessageContaining("32 bytes");
  }
}
