package org.splicesig.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.splicesig.Driven;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.Pending;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.VerifyQueue;
import org.splicesig.splice.SplicedSigner;

/** The messages that every benchmark uses. */
final class Workload {
  static final int MESSAGE_BYTES = 256;
  static final int BATCH = 1000;

  /** The signer's default, at which it starts a new tree. */
  static final int TREE = 100_000;

  static final String ORIGIN = "a.example";
  static final String CONTEXT = "room-7";
  static final SpliceHint RECEIVER = SpliceHint.of("b.example");
  private static final SpliceHint OTHERS = SpliceHint.of("c.example");

  /** A message as it comes off the wire. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
  record Arrival(byte[] message, String context, byte[] signature) {
    SignedMessage signed() {
      return SignedMessage.of(ORIGIN, Message.of(message, context), signature);
    }
  }

  private Workload() {}

  /** Returns a batch of different messages. */
  static byte[][] messages() {
    Random random = new Random(1);
    byte[][] messages = new byte[BATCH][MESSAGE_BYTES];
    for (byte[] message : messages) {
      random.nextBytes(message);
    }
    return messages;
  }

  /**
   * Signs one full tree, and returns what one receiver gets of it: {@code taken} messages of each
   * batch, at a random place in it.
   */
  static Arrival[] signTree(SigningKey key, int batch, int taken) {
    byte[][] messages = messages();
    Random random = new Random(2);
    List<Arrival> arrivals = new ArrayList<>();
    try (SignQueue.Manual signer = SplicedSigner.builder(ORIGIN, key).manual()) {
      for (int first = 0; first < TREE; first += batch) {
        int from = random.nextInt(batch - taken + 1);
        List<Outgoing> outgoing = new ArrayList<>();
        for (int i = 0; i < batch; i++) {
          Message message = Message.of(messages[(first + i) % BATCH], CONTEXT);
          outgoing.add(Outgoing.of(message, i >= from && i < from + taken ? RECEIVER : OTHERS));
        }
        var result = signer.submitAll(outgoing).toCompletableFuture();
        drain(signer);
        var signed = result.join().split();
        for (int i = from; i < from + taken; i++) {
          arrivals.add(
              new Arrival(messages[(first + i) % BATCH], CONTEXT, signed.get(i).signature()));
        }
      }
    }
    return arrivals.toArray(new Arrival[0]);
  }

  static void drain(Driven queue) {
    while (queue.process() > 0) {
      // Each call is one step.
    }
  }

  static void requireValid(Pending pending) {
    if (!pending.verdict().toCompletableFuture().join().isValid()) {
      throw new IllegalStateException("a genuine message was not valid");
    }
  }

  static void requireChecks(VerifyQueue queue, long forces) {
    if (queue.stats().rootChecks() != forces) {
      throw new IllegalStateException(
          forces + " forces did not cost a root check each: " + queue.stats());
    }
  }
}
