package consumer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import org.splicesig.Algorithm;
import org.splicesig.Group;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.splice.SplicedSigner;
import org.splicesig.splice.SplicedVerifier;

/** Signs 100 messages with each of two keys, and verifies them and one more that was changed. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    signAndVerify(Algorithm.ED25519);
    signAndVerify(Algorithm.ML_DSA_65);
    // It connects only when it is used.
    GatewayClient.of(URI.create("http://127.0.0.1:8470"), "token");
  }

  private static void signAndVerify(Algorithm algorithm) {
    SigningKey key = SigningKey.generate(algorithm);
    TrustedKeys keys = TrustedKeys.of("a.example", key.verifyingKey());
    Group reader = Group.of("bob");
    try (SignQueue signer = SplicedSigner.builder("a.example", key).start();
        VerifyQueue verifier = SplicedVerifier.builder(keys).start()) {
      for (int i = 0; i < 100; i++) {
        SignedMessage signed = signer.submit(message("hello " + i)).toCompletableFuture().join();
        verifier.submit(signed, reader);
        if (i == 50) {
          verifier.submit(
              SignedMessage.of("a.example", message("bye"), signed.signature()), reader);
        }
      }
      verifier.force(reader).toCompletableFuture().join();
      System.out.println(algorithm + ": " + verifier.stats().valid() + " of 101 valid");
    }
  }

  private static Message message(String text) {
    return Message.of(text.getBytes(UTF_8), "room-7");
  }
}
