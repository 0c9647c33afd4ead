package org.splicesig.sim.internal.cost;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.schemes.measure.SampleSignatures;
import org.splicesig.splice.SigningMode;

/** Measures this machine, by running the key and the library's queues. */
public final class CostMeter {
  private static final String ORIGIN = "meter";
  private static final int BATCH = 64;
  private static final int MESSAGES = 4096;

  /** A message is checked soon after it arrives, while it is still in the processor's cache. */
  private static final int HELD_BYTES = 4 << 20;

  private static final int HASHED_BYTES = 1 << 14;
  private static final Message EMPTY = Message.of(new byte[0], "context");
  private static final SpliceHint HINT = SpliceHint.of(ORIGIN);

  private final Duration each;
  private final SigningKey real;
  private final byte[] checkpoint = new byte[100];
  private final byte[] signature;
  private final SigningKey free;
  private final Runnable rejection;

  /** Spends at least {@code each} on each figure, and four times that on the key's three. */
  public CostMeter(SigningKey key, Duration each) {
    this.each = each;
    real = key;
    signature = signRoot();
    free = DigestKey.of(signature.length);
    byte[] other = new byte[checkpoint.length + 1];
    rejection =
        SampleSignatures.of(key)
            .<Runnable>map(progressive -> () -> progressive.rejects(0))
            .orElse(() -> key.verifyingKey().verify(other, signature));
  }

  public Costs measure(DoubleConsumer progress) {
    // Some keys sign one text in a fixed number of attempts, so the text varies.
    byte[] text = checkpoint.clone();
    SplittableRandom random = new SplittableRandom(0);
    double sign =
        Stopwatch.time(
            each.multipliedBy(4),
            () -> {
              random.nextBytes(text);
              real.signer().sign(text).toCompletableFuture().join();
            });
    progress.accept(0.2);
    double check =
        Stopwatch.time(
            each.multipliedBy(4), () -> real.verifyingKey().verify(checkpoint, signature));
    progress.accept(0.3);
    double reject = Stopwatch.time(each.multipliedBy(4), rejection);
    progress.accept(0.4);
    byte[] bytes = new byte[HASHED_BYTES];
    double perByte = Stopwatch.time(each, () -> Message.of(bytes)) / HASHED_BYTES;
    Costs.ByMode signMessage = byMode(this::signing);
    progress.accept(0.7);
    Costs.ByMode verifyMessage = byMode(mode -> verifying(mode, signature.length, each));
    progress.accept(1);
    return new Costs(
        "measured on this machine",
        real.verifyingKey().algorithm(),
        signature.length,
        Math.round(sign),
        Math.round(check),
        Math.round(reject),
        perByte,
        signMessage,
        verifyMessage);
  }

  private byte[] signRoot() {
    return real.signer().sign(checkpoint.clone()).toCompletableFuture().join();
  }

  private static Costs.ByMode byMode(ToDoubleFunction<SigningMode> nanos) {
    return new Costs.ByMode(
        Math.round(nanos.applyAsDouble(SigningMode.SIMPLE)),
        Math.round(nanos.applyAsDouble(SigningMode.MERKLE)),
        Math.round(nanos.applyAsDouble(SigningMode.SPLICED)));
  }

  private double signing(SigningMode mode) {
    try (SignQueue.Manual signer = mode.builder(ORIGIN, free).checkRoots(false).manual()) {
      return Stopwatch.time(each, () -> signBatch(signer, BATCH)) / BATCH;
    }
  }

  /** Returns the first message of the batch. */
  private static SignedMessage signBatch(SignQueue.Manual signer, int size) {
    CompletionStage<SignedMessage> first = signer.submit(EMPTY, HINT);
    for (int i = 1; i < size; i++) {
      signer.submit(EMPTY, HINT);
    }
    ManualQueues.drain(signer);
    return first.toCompletableFuture().join();
  }

  /**
   * Returns the nanoseconds that a verifier spends on a message beside its root check. It takes one
   * message from each batch, as a server among many does, and forces each.
   */
  public static double verifying(SigningMode mode, int rootSignatureBytes, Duration each) {
    SigningKey free = DigestKey.of(rootSignatureBytes);
    int count = Math.min(MESSAGES, HELD_BYTES / rootSignatureBytes);
    List<SignedMessage> messages = new ArrayList<>();
    try (SignQueue.Manual signer = mode.builder(ORIGIN, free).checkRoots(false).manual()) {
      while (messages.size() < count) {
        messages.add(signBatch(signer, mode == SigningMode.SIMPLE ? 1 : 17));
      }
    }
    TrustedKeys keys = TrustedKeys.of(ORIGIN, free.verifyingKey());
    Runnable verifyAll =
        () -> {
          try (VerifyQueue.Manual verifier = ManualQueues.verifier(mode, keys).manual()) {
            for (SignedMessage message : messages) {
              verifier.force(verifier.submit(message));
              ManualQueues.drain(verifier);
            }
          }
        };
    return Stopwatch.time(each, verifyAll) / count;
  }
}
