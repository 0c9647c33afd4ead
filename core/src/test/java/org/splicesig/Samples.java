package org.splicesig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** A key, and messages signed with it. */
final class Samples {
  static final String ORIGIN = "a.example";
  static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519, KeyLab.seeded(1));

  private Samples() {}

  static TrustedKeys trusted() {
    return TrustedKeys.of(ORIGIN, KEY.verifyingKey());
  }

  static Message message(int number) {
    return Message.of(("message " + number).getBytes(UTF_8), "room");
  }

  static List<Outgoing> outgoing(int count) {
    return IntStream.range(0, count).mapToObj(i -> Outgoing.of(message(i))).toList();
  }

  static SignedBatch batch(int count) {
    try (SignQueue signer = MerkleSigner.builder(ORIGIN, KEY).start()) {
      return join(signer.submitAll(outgoing(count)));
    }
  }

  static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  static boolean isDone(CompletionStage<?> stage) {
    return stage.toCompletableFuture().isDone();
  }

  static String verdict(Signed signed) {
    return Verifier.of(trusted()).verify(signed).name();
  }
}
