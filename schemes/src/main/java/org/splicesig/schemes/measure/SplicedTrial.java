package org.splicesig.schemes.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.splicesig.Driven;
import org.splicesig.Message;
import org.splicesig.Pending;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.splice.SplicedSigner;
import org.splicesig.splice.SplicedVerifier;

/** The trial of spliced signatures, through both queues. */
final class SplicedTrial {
  static final int BATCH = 1000;

  private static final int BATCHES = 16;
  private static final String ORIGIN = "a.example";

  private SplicedTrial() {}

  /** From bytes to bytes and from bytes to verdicts, with one root operation for each batch. */
  static SchemeTrial of(SigningKey key) {
    List<byte[]> messages = SchemeTrial.inputs(BATCH);
    // Driven by its caller, a queue has no thread and so nothing to close.
    SignQueue.Manual signer = SplicedSigner.builder(ORIGIN, key).checkRoots(false).manual();
    List<List<byte[]>> batches =
        Stream.generate(() -> sign(signer, messages)).limit(BATCHES).toList();
    VerifyQueue.Builder verifier =
        SplicedVerifier.builder(TrustedKeys.of(ORIGIN, key.verifyingKey()));
    return new SchemeTrial(
        BATCH,
        SchemeTrial.meanLength(batches.stream().flatMap(List::stream).toList()),
        i -> sign(signer, messages).size() == BATCH,
        i -> verify(verifier, messages, batches.get(i % BATCHES)));
  }

  private static List<byte[]> sign(SignQueue.Manual signer, List<byte[]> messages) {
    List<CompletionStage<SignedMessage>> results = new ArrayList<>(BATCH);
    for (byte[] message : messages) {
      results.add(signer.submit(Message.of(message)));
    }
    drain(signer);
    return results.stream().map(signed -> signed.toCompletableFuture().join().signature()).toList();
  }

  /** Each batch gets a new verifier, so that no root is known beforehand. */
  private static boolean verify(
      VerifyQueue.Builder builder, List<byte[]> messages, List<byte[]> signatures) {
    try (VerifyQueue.Manual verifier = builder.manual()) {
      List<Pending> results = new ArrayList<>(BATCH);
      for (int i = 0; i < BATCH; i++) {
        Message message = Message.of(messages.get(i));
        results.add(verifier.submit(SignedMessage.of(ORIGIN, message, signatures.get(i))));
      }
      verifier.forceAll();
      drain(verifier);
      return verifier.stats().rootChecks() == 1
          && results.stream().allMatch(it -> it.verdict().toCompletableFuture().join().isValid());
    }
  }

  private static void drain(Driven queue) {
    while (queue.process() > 0) {
      // Each call is one step.
    }
  }
}
