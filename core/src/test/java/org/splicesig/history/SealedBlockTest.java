package org.splicesig.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.history.Author.NOON;
import static org.splicesig.history.Author.hashes;
import static org.splicesig.history.Author.lastBlock;
import static org.splicesig.history.Author.sealToSign;

import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.splicesig.Bundle;
import org.splicesig.Json;
import org.splicesig.MalformedException;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.Verifier;

class SealedBlockTest {
  private final Author a = Author.named("a.example");

  @Test
  void cutsTheSignaturesOfTheVectors() throws Exception {
    Json file = Examples.json("block.json");
    List<byte[]> hashes =
        file.get("sequence").items().stream()
            .map(hash -> Base64.getDecoder().decode(hash.text()))
            .toList();
    SealedBlock block = SealedBlock.of(Examples.signed(file.get("seal")), lastBlock(hashes));
    assertThat(block.seal().matches(Author.sequenceOf(hashes))).isTrue();
    long position = 256;
    for (Json cut : file.get("cut").items()) {
      SignedMessage expected = Examples.signed(cut);
      assertThat(block.cut(position++, SaltedMessage.of(expected))).isEqualTo(expected);
    }
    assertThat(position).isEqualTo(259);
  }

  @Test
  void aNewKeyVouchesForEachMessageWhereverTheBlockLiesInItsTree() throws MalformedException {
    List<SaltedMessage> messages = a.write(513);
    Author renewed = Author.named("a.example");
    Verifier verifier = renewed.verifier();
    Outgoing other = Outgoing.of(Author.text("other"));
    for (int size : new int[] {1, 2, 3, 4, 7, 16, 17, 255, 256, 257, 300, 512, 513}) {
      List<byte[]> hashes = hashes(messages.subList(0, size));
      for (int around = 0; around < 40; around++) {
        int before = around / 2;
        List<Outgoing> batch = new ArrayList<>(Collections.nCopies(before, other));
        batch.add(sealToSign(hashes, NOON));
        batch.addAll(Collections.nCopies(around % 2 * around, other));
        List<SignedMessage> signed = renewed.signAll(batch).split();
        assertThat(signed).allMatch(each -> verifier.verify(each).isValid());
        SignedMessage seal = signed.get(before);
        assertThat(seal.inspect().splices())
            .isEqualTo(before == 0 ? List.of() : List.of((long) before));

        SealedBlock block = SealedBlock.of(seal, lastBlock(hashes));
        for (int at = (int) Seal.blockStart(size); at < size; at++) {
          SignedMessage cut = block.cut(at, messages.get(at));
          assertThat(verifier.verify(cut).isValid()).isTrue();
          assertThat(cut.id().leafHash()).isEqualTo(hashes.get(at));
        }
      }
    }
  }

  @Test
  void bundlesSomeMessagesOfWhichOneHasOnlyItsDigest() throws MalformedException {
    List<SaltedMessage> all = a.write(260);
    SaltedMessage digest =
        SaltedMessage.of(all.get(257).message().withoutBytes(), all.get(257).salt());
    Bundle bundle =
        SealedBlock.of(a.seal(all, NOON), lastBlock(hashes(all)))
            .bundle(Map.of(259L, all.get(259), 257L, digest));
    assertThat(a.verifier().verify(bundle).isValid()).isTrue();
    assertThat(bundle.messages()).containsExactly(digest.message(), all.get(259).message());
  }

  @Test
  void refusesLeavesAndMessagesThatDoNotFit() throws MalformedException {
    List<SaltedMessage> all = a.write(5);
    SignedMessage seal = a.seal(all, NOON);
    for (int i = 0; i < all.size(); i++) {
      List<byte[]> damaged = new ArrayList<>(hashes(all));
      damaged.get(i)[31] ^= 1;
      assertThatThrownBy(() -> SealedBlock.of(seal, damaged)).hasMessageContaining("other leaves");
    }
    assertThatThrownBy(() -> SealedBlock.of(seal, hashes(all.subList(0, 4))))
        .hasMessageContaining("has 5 leaves, not 4");

    SealedBlock block = SealedBlock.of(seal, hashes(all));
    assertThatThrownBy(() -> block.cut(1, all.get(2))).hasMessageContaining("another message");
    assertThatThrownBy(() -> block.cut(5, all.get(2))).hasMessageContaining("outside the block");

    SignedMessage withoutBlock = a.sign(seal.message());
    assertThatThrownBy(() -> SealedBlock.of(withoutBlock, hashes(all)))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining("not spliced");
  }
}
