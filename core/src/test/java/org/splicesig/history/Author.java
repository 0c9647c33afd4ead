package org.splicesig.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Algorithm;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;

/** An origin with one key, which signs messages and seals. */
record Author(String origin, SigningKey key) {
  static final String ROOM = "room-7";
  static final Instant NOON = Instant.parse("2026-01-31T12:00:00Z");

  static Author named(String origin) {
    return new Author(origin, SigningKey.generate(Algorithm.ED25519));
  }

  static Message text(String text) {
    return Message.of(text.getBytes(UTF_8), ROOM);
  }

  static List<byte[]> hashes(List<SaltedMessage> messages) {
    return messages.stream().map(SaltedMessage::leafHash).toList();
  }

  static Sequence sequenceOf(List<byte[]> hashes) {
    var sequence = new Sequence();
    hashes.forEach(sequence::append);
    return sequence;
  }

  static List<byte[]> lastBlock(List<byte[]> hashes) {
    return hashes.subList((int) Seal.blockStart(hashes.size()), hashes.size());
  }

  static Outgoing sealToSign(List<byte[]> hashes, Instant time) {
    return Seal.of(ROOM, Seal.EVERYONE, sequenceOf(hashes), time).toSign(lastBlock(hashes));
  }

  SignedBatch signAll(List<Outgoing> messages) {
    try (SignQueue.Manual queue = MerkleSigner.builder(origin, key).manual()) {
      var signed = queue.submitAll(messages).toCompletableFuture();
      while (!signed.isDone()) {
        queue.process();
      }
      return signed.join();
    }
  }

  SignedMessage sign(Message message) {
    return signAll(List.of(Outgoing.of(message))).cut(0);
  }

  List<SaltedMessage> write(int count) {
    List<Outgoing> messages =
        IntStream.range(0, count).mapToObj(i -> Outgoing.of(text("línea " + i))).toList();
    List<SaltedMessage> salted = new ArrayList<>();
    signAll(messages).bundles().forEach(bundle -> salted.addAll(SaltedMessage.allOf(bundle)));
    return salted;
  }

  SignedMessage seal(List<SaltedMessage> messages, Instant time) {
    return signAll(List.of(sealToSign(hashes(messages), time))).cut(0);
  }

  Verifier verifier() {
    return Verifier.of(TrustedKeys.of(origin, key.verifyingKey()));
  }
}
