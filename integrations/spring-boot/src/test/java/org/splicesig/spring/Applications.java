package org.splicesig.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.splice.SplicedSigner;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Small applications of a.example, and what the tests do with them. */
final class Applications {
  static final SigningKey A = SigningKey.generate(Algorithm.ED25519);
  static final SigningKey B = SigningKey.generate(Algorithm.ED25519);
  static final byte[] HELLO = "hello".getBytes(UTF_8);
  static final String[] PEER_B = {
    "splicesig.peers[0].origin=b.example", "splicesig.peers[0].keys=" + B.verifyingKey().toPem()
  };

  private Applications() {}

  static ApplicationContextRunner bare() {
    return new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(SplicesigAutoConfiguration.class))
        .withPropertyValues("splicesig.links.port=0");
  }

  static ApplicationContextRunner withKey() {
    return bare()
        .withPropertyValues("splicesig.origin=a.example", "splicesig.key.pem=" + A.toPem());
  }

  static ApplicationContextRunner withNoNode() {
    return withKey().withPropertyValues("splicesig.node.enabled=false");
  }

  static ApplicationContextRunner withNodeIn(Path dir) {
    return withKey().withPropertyValues("splicesig.node.file=" + dir.resolve("a.db"));
  }

  static SignedMessage sign(SignQueue signer) {
    return signer.submit(Message.of(HELLO, "room-7")).toCompletableFuture().join();
  }

  static SignedMessage sign(String origin, SigningKey key) {
    try (SignQueue signer = SplicedSigner.builder(origin, key).start()) {
      return sign(signer);
    }
  }

  static Verdict verify(ApplicationContext application, SignedMessage signed) {
    VerifyQueue verifier = application.getBean(VerifyQueue.class);
    var pending = verifier.submit(signed);
    verifier.force(pending);
    return pending.verdict().toCompletableFuture().join();
  }
}
