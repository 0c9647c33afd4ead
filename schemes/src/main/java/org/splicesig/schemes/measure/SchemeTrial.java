package org.splicesig.schemes.measure;

import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * One way to sign and verify, with its key made and its inputs ready. Each predicate is given a
 * running number to pick its input by, and returns whether its result was the right one.
 *
 * @param messages how many messages one call of either predicate deals with
 * @param signatureBytes the mean for a message
 */
public record SchemeTrial(
    int messages, double signatureBytes, IntPredicate sign, IntPredicate verify) {
  static final int MESSAGE_BYTES = 256;

  /** Returns different messages, the same ones in every run. */
  static List<byte[]> inputs(int count) {
    Random random = new Random(1);
    return Stream.generate(
            () -> {
              byte[] message = new byte[MESSAGE_BYTES];
              random.nextBytes(message);
              return message;
            })
        .limit(count)
        .toList();
  }

  static double meanLength(List<byte[]> signatures) {
    return signatures.stream().mapToInt(signature -> signature.length).average().orElseThrow();
  }
}
