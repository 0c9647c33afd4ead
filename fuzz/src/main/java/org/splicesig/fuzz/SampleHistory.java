package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.history.SaltedMessage;
import org.splicesig.history.Seal;
import org.splicesig.history.Sequence;
import org.splicesig.sim.internal.cost.SeededRandom;

/** Five messages of one conversation, and their origin's seals, the same on every run. */
final class SampleHistory {
  static final String ROOM = "café";
  static final Instant TIME = Instant.parse("2026-01-31T09:30:00Z");

  final List<SignedMessage> signed;
  final List<SaltedMessage> messages;

  /** Histories with different seeds have the same texts and different salts. */
  SampleHistory(int seed) {
    List<Outgoing> outgoing = new ArrayList<>();
    for (String text : List.of("one", "", "\"three\"\n", "four")) {
      outgoing.add(Outgoing.of(Message.of(text.getBytes(UTF_8), ROOM)));
    }
    outgoing.add(Outgoing.of(Message.of(new byte[] {-1}, ROOM)));
    signed = sign(Samples.ORIGIN, Samples.KEY, seed, outgoing).split();
    messages = signed.stream().map(SaltedMessage::of).toList();
  }

  List<byte[]> hashes(int size) {
    return messages.subList(0, size).stream().map(SaltedMessage::leafHash).toList();
  }

  /** Returns the seal of the first messages, from the middle of a tree. */
  SignedMessage seal(int size) {
    var sequence = new Sequence();
    hashes(size).forEach(sequence::append);
    Outgoing seal = Seal.of(ROOM, Seal.EVERYONE, sequence, TIME).toSign(hashes(size));
    Outgoing other = Outgoing.of(Message.of(new byte[0]));
    return sign(Samples.ORIGIN, Samples.KEY, 100 + size, List.of(other, seal, other)).cut(1);
  }

  static SignedBatch sign(String origin, SigningKey key, int seed, List<Outgoing> messages) {
    try (SignQueue.Manual signer =
        MerkleSigner.builder(origin, key).random(new SeededRandom(seed)).manual()) {
      return Samples.signAll(signer, messages);
    }
  }
}
