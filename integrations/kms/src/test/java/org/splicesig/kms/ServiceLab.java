package org.splicesig.kms;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.kms.testing.AwsStandIn;

/** What the tests of all the services do. */
final class ServiceLab {
  private ServiceLab() {}

  /** Has a queue sign a message with the longest origin, and so the longest checkpoint. */
  static void assertSigns(SigningKey key) {
    String origin = "a".repeat(255);
    try (SignQueue queue = MerkleSigner.builder(origin, key).start()) {
      SignedMessage signed = queue.submit(Message.of(new byte[] {1})).toCompletableFuture().join();
      assertThat(Verifier.of(TrustedKeys.of(origin, key.verifyingKey())).verify(signed).name())
          .isEqualTo("valid");
    }
  }

  static byte[] signOnce(SigningKey key) {
    return key.signer().sign(new byte[] {1}).toCompletableFuture().join();
  }

  /**
   * Gives the SDK dummy credentials, and keeps it from the user's files and any metadata service.
   */
  static void useDummyAwsAccount(Path dir) throws IOException {
    System.setProperty("aws.disableEc2Metadata", "true");
    System.setProperty("aws.accessKeyId", "DUMMY");
    System.setProperty("aws.secretAccessKey", "dummy-secret");
    System.setProperty("aws.configFile", Files.writeString(dir.resolve("config"), "").toString());
    System.setProperty(
        "aws.sharedCredentialsFile", Files.writeString(dir.resolve("credentials"), "").toString());
  }

  static AwsKmsKey awsKey(URI endpoint, String keyId) {
    return AwsKmsKey.builder(keyId).region(AwsStandIn.REGION).endpoint(endpoint);
  }
}
