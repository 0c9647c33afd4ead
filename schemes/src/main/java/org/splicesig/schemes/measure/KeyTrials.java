package org.splicesig.schemes.measure;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.splicesig.SigningKey;
import org.splicesig.schemes.Effs;
import org.splicesig.schemes.LevelCheck;
import org.splicesig.schemes.Scra;

/** Trials of a key alone, with no queue around it. */
final class KeyTrials {
  /** Some schemes take longer over one message than another. */
  private static final int INPUTS = 16;

  private KeyTrials() {}

  /** A signature for each message, checked in full. */
  static SchemeTrial each(SigningKey key) {
    return each(key, key.verifyingKey()::verify);
  }

  private static SchemeTrial each(SigningKey key, BiPredicate<byte[], byte[]> check) {
    UnaryOperator<byte[]> sign = data -> key.signer().sign(data).toCompletableFuture().join();
    List<byte[]> messages = SchemeTrial.inputs(INPUTS);
    List<byte[]> signatures = messages.stream().map(sign).toList();
    return new SchemeTrial(
        1,
        SchemeTrial.meanLength(signatures),
        i -> sign.apply(messages.get(i % INPUTS)).length > 0,
        i -> check.test(messages.get(i % INPUTS), signatures.get(i % INPUTS)));
  }

  /** An eFFS signature for each message, checked at its lowest level only. */
  static SchemeTrial firstLevel(SigningKey key) {
    return each(
        key,
        (data, signature) ->
            Effs.check(key.verifyingKey(), data, signature, 1) instanceof LevelCheck.Partial);
  }

  /** One SCRA signature for {@code count} messages. */
  static SchemeTrial aggregated(SigningKey key, int count) {
    List<byte[]> messages = SchemeTrial.inputs(count);
    byte[] signature = Scra.sign(key, messages);
    return new SchemeTrial(
        count,
        (double) signature.length / count,
        i -> Scra.sign(key, messages).length > 0,
        i -> Scra.verify(key.verifyingKey(), messages, signature));
  }

  /** A SCRA signature for a random share of the messages. Each call makes the same choices. */
  static SchemeTrial sampled(SigningKey key, double probability) {
    List<byte[]> messages = SchemeTrial.inputs(1000);
    List<Optional<byte[]>> signatures = sample(key, probability, messages);
    return new SchemeTrial(
        messages.size(),
        SchemeTrial.meanLength(signatures.stream().map(s -> s.orElse(new byte[0])).toList()),
        i -> sample(key, probability, messages).stream().anyMatch(Optional::isPresent),
        i ->
            IntStream.range(0, messages.size())
                .filter(m -> signatures.get(m).isPresent())
                .allMatch(
                    m -> key.verifyingKey().verify(messages.get(m), signatures.get(m).get())));
  }

  private static List<Optional<byte[]>> sample(
      SigningKey key, double probability, List<byte[]> messages) {
    return messages.stream()
        .map(Scra.sampler(key, probability, new SplittableRandom(1))::sign)
        .toList();
  }
}
