package org.splicesig.kms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.splicesig.kms.ServiceLab.assertSigns;
import static org.splicesig.kms.ServiceLab.awsKey;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.SigningKey;
import org.splicesig.kms.testing.AwsStandIn;
import org.splicesig.kms.testing.LocalProgram;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;

/** Against moto's KMS, which signs with ECDSA and RSA. */
class MotoTest {
  @TempDir static Path dir;
  private static LocalProgram moto;
  private static URI url;
  private static KmsClient kms;

  // Not before all, so that each test is reported as skipped with the reason.
  @BeforeEach
  void start() throws Exception {
    ServiceLab.useDummyAwsAccount(dir);
    if (moto == null) {
      String port = Integer.toString(LocalProgram.freePort());
      url = URI.create("http://127.0.0.1:" + port);
      moto = new LocalProgram(dir, "Running on", "moto_server", "-H", "127.0.0.1", "-p", port);
      kms =
          KmsClient.builder()
              .credentialsProvider(
                  StaticCredentialsProvider.create(AwsBasicCredentials.create("DUMMY", "dummy")))
              .region(Region.of(AwsStandIn.REGION))
              .endpointOverride(url)
              .build();
    }
  }

  @AfterAll
  static void stop() {
    if (moto != null) {
      moto.close();
    }
  }

  private static String create(String spec, String usage) {
    return kms.createKey(key -> key.keySpec(spec).keyUsage(usage)).keyMetadata().arn();
  }

  @ParameterizedTest
  @CsvSource({
    "ECC_NIST_P256, ecdsa-p256",
    "ECC_NIST_P384, ecdsa-p384",
    "RSA_2048, rsa-2048",
    "RSA_3072, rsa-3072"
  })
  void signs(String spec, String algorithm) throws IOException {
    SigningKey key = awsKey(url, create(spec, "SIGN_VERIFY")).open();

    assertThat(key.verifyingKey().algorithm()).isEqualTo(algorithm);
    assertSigns(key);
  }

  @Test
  void keepsItsKeyWhenTheAliasMoves() throws IOException {
    String first = create("ECC_NIST_P256", "SIGN_VERIFY");
    String second = create("ECC_NIST_P256", "SIGN_VERIFY");
    kms.createAlias(alias -> alias.aliasName("alias/a").targetKeyId(first));
    SigningKey key = awsKey(url, "alias/a").open();
    kms.updateAlias(alias -> alias.aliasName("alias/a").targetKeyId(second));

    assertSigns(key);
    assertThat(awsKey(url, "alias/a").open().verifyingKey()).isNotEqualTo(key.verifyingKey());
  }

  @Test
  void leavesTheApplicationsClientOpenAndNamesAKeyThatCannotBeUsed() throws IOException {
    assertThatIOException()
        .isThrownBy(AwsKmsKey.builder(create("RSA_2048", "ENCRYPT_DECRYPT")).client(kms)::open)
        .withMessageContaining("its usage is ENCRYPT_DECRYPT");
    assertThatIOException()
        .isThrownBy(AwsKmsKey.builder("alias/missing").client(kms)::open)
        .withMessageContaining("NotFoundException for alias/missing");
    assertSigns(AwsKmsKey.builder(create("ECC_NIST_P256", "SIGN_VERIFY")).client(kms).open());
  }
}
