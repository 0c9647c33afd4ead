package org.splicesig.kms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.splicesig.kms.ServiceLab.assertSigns;
import static org.splicesig.kms.ServiceLab.awsKey;
import static org.splicesig.kms.ServiceLab.signOnce;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.SigningKey;
import org.splicesig.kms.testing.AwsStandIn;
import org.splicesig.kms.testing.StandIn;

/** The real SDK against a stand-in, for what moto cannot show. */
class AwsKmsKeyTest {
  @TempDir Path dir;
  private final AwsStandIn kms = new AwsStandIn();
  private StandIn server;
  private String arn;

  @BeforeEach
  void start() throws Exception {
    ServiceLab.useDummyAwsAccount(dir);
    server = new StandIn(kms);
    arn = kms.create("alias/a", "ECC_NIST_EDWARDS25519");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private AwsKmsKey key() {
    return awsKey(server.url(), "alias/a");
  }

  @ParameterizedTest
  @CsvSource({
    "ECC_NIST_EDWARDS25519, ed25519",
    "ML_DSA_44, ml-dsa-44",
    "ML_DSA_65, ml-dsa-65",
    "ML_DSA_87, ml-dsa-87"
  })
  void signsTheLongestCheckpointWhole(String spec, String algorithm) throws Exception {
    kms.create("alias/a", spec);
    SigningKey key = key().open();

    assertThat(key.verifyingKey().algorithm()).isEqualTo(algorithm);
    assertSigns(key);
  }

  @Test
  void looksAnAliasUpOnce() throws Exception {
    SigningKey key = key().open();
    String moved = kms.create("alias/a", "ECC_NIST_P256");

    assertSigns(key);
    assertThat(key.provider()).isEqualTo("AWS KMS " + arn);
    assertThat(server.requests).filteredOn(request -> request.body().contains("alias")).hasSize(1);
    assertThatIOException()
        .isThrownBy(key().publicKey(key.verifyingKey())::open)
        .withMessageContainingAll(moved, "not " + key.verifyingKey().id());
  }

  @Test
  void takesTheRegionFromAnArn() throws IOException {
    // The stand-in refuses this one, and with it the SDK looks no further for a region.
    System.setProperty("aws.region", "us-east-1");
    try {
      assertSigns(AwsKmsKey.builder(arn).endpoint(server.url()).open());
    } finally {
      System.clearProperty("aws.region");
    }
  }

  @Test
  void namesACurveThatFormatOneLacks() throws Exception {
    kms.create("alias/a", "ECC_NIST_P521");

    assertThatIOException().isThrownBy(key()::open).withMessageContaining("P-521 is not supported");
  }

  @ParameterizedTest
  @CsvSource({
    "400, ThrottlingException",
    "500, KMSInternalException",
    "500, KeyUnavailableException",
    "500, DependencyTimeoutException"
  })
  void triesAgainAfter(int status, String error) throws IOException {
    SigningKey key = key().open();
    server.replyOnce(AwsStandIn.error(status, error, "Later."));

    assertThat(signOnce(key)).hasSize(64);
    assertThat(server.requests).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource({
    "AccessDeniedException",
    "DisabledException",
    "InvalidKeyUsageException",
    "KMSInvalidStateException",
    "NotFoundException"
  })
  void failsOneCallAtOnceAfter(String error) throws IOException {
    SigningKey key = key().open();
    server.replyOnce(AwsStandIn.error(400, error, "The cause."));

    assertThatThrownBy(() -> signOnce(key))
        .hasMessageEndingWith("AWS KMS answered " + error + " for alias/a: The cause.");
    assertThat(server.requests).hasSize(3);
    assertThat(signOnce(key)).hasSize(64);
  }

  @Test
  void theSdksOwnRetriesDoNotGetRoundTheQuota() throws IOException {
    SigningKey key = key().maxCallsPerSecond(2).open();
    server.replyOnce(AwsStandIn.error(500, "KMSInternalException", "Later."));
    long start = System.nanoTime();
    signOnce(key);

    // A busy machine can only make it later.
    assertThat(server.requests.get(3).at() - start).isGreaterThanOrEqualTo(500_000_000);
  }

  @Test
  void readsExpiredCredentialsAgain() throws IOException {
    writeCredentials("FIRST");
    SigningKey key = key().profile("signer").open();
    kms.expired.add("FIRST");
    writeCredentials("SECOND");
    assertThat(signOnce(key)).hasSize(64);

    kms.expired.add("SECOND");
    assertThatThrownBy(() -> signOnce(key))
        .hasMessageEndingWith("refused the credentials: ExpiredTokenException");
    Files.writeString(dir.resolve("credentials"), "");
    assertThatThrownBy(() -> signOnce(key)).hasMessageContaining("could not be asked");

    writeCredentials("THIRD");
    assertSigns(key);
  }

  @Test
  void doesNotRepeatAnErrorThatQuotesTheSessionToken() throws IOException {
    writeCredentials("FIRST");
    for (int i = 0; i < 2; i++) {
      server.next.add(
          request ->
              AwsStandIn.error(
                  400,
                  "InvalidSignatureException",
                  "x-amz-security-token:" + request.headers().getFirst("X-Amz-Security-Token")));
    }
    var trace = new StringWriter();
    catchThrowable(key().profile("signer")::open).printStackTrace(new PrintWriter(trace));

    assertThat(server.requests.get(0).headers().getFirst("X-Amz-Security-Token"))
        .isEqualTo("dummy-session");
    assertThat(trace.toString()).contains("InvalidSignatureException").doesNotContain("dummy-");
  }

  private void writeCredentials(String id) throws IOException {
    Files.writeString(
        dir.resolve("credentials"),
        """
        [signer]
        aws_access_key_id = %s
        aws_secret_access_key = dummy-secret
        aws_session_token = dummy-session
        """
            .formatted(id));
  }
}
