package org.splicesig.kms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.kms.ServiceLab.assertSigns;
import static org.splicesig.kms.ServiceLab.signOnce;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.kms.testing.AwsStandIn;
import org.splicesig.kms.testing.LocalProgram;
import org.splicesig.kms.testing.StandIn;
import org.splicesig.kms.testing.StandIn.Asked;
import org.splicesig.kms.testing.StandIn.Reply;

/** The scripts for Google and Azure, against stand-ins that answer as their REST references say. */
class RecipeTest {
  private static final String GOOGLE_KEY =
      "/v1/projects/p/locations/l/keyRings/r/cryptoKeys/k/cryptoKeyVersions/1";
  private static final String AZURE_KEY = "/keys/k/0123456789abcdef0123456789abcdef";

  /** What PKCS #1 v1.5 puts before a SHA-256 digest. */
  private static final byte[] DIGEST_INFO =
      HexFormat.of().parseHex("3031300d060960864801650304020105000420");

  @TempDir Path dir;
  private KeyPair pair;

  @BeforeEach
  void standInForTheClouds() throws IOException {
    List.of("curl", "jq", "openssl").forEach(LocalProgram::require);
    for (String program : List.of("gcloud", "az")) {
      Files.setPosixFilePermissions(
          Files.writeString(dir.resolve(program), "#!/bin/sh\necho dummy-of-" + program + "\n"),
          PosixFilePermissions.fromString("rwx------"));
    }
  }

  @ParameterizedTest
  @CsvSource({"secp256r1, sha256", "secp384r1, sha384", "RSA, sha256", "Ed25519, none"})
  void google(String type, String hash) throws Exception {
    try (var google = new StandIn(request -> asymmetricSign(request, hash))) {
      SigningKey key = key(type, "google-kms.sh", google.url() + GOOGLE_KEY, hash);
      assertSigns(key);

      google.replyOnce(
          new Reply(
              403,
              "{\"error\":{\"code\":403,\"message\":\"No.\",\"status\":\"PERMISSION_DENIED\"}}"));
      assertThatThrownBy(() -> signOnce(key)).hasMessageEndingWith("No.");
    }
  }

  @ParameterizedTest
  @CsvSource({"secp256r1, ES256, true", "secp384r1, ES384, false", "RSA, RS256, false"})
  void azure(String type, String algorithm, boolean throttled) throws Exception {
    try (var azure = new StandIn(request -> keyVaultSign(request, algorithm))) {
      SigningKey key = key(type, "azure-key-vault.sh", azure.url() + AZURE_KEY, algorithm);
      if (throttled) {
        azure.replyOnce(
            new Reply(429, "{\"error\":{\"code\":\"Throttled\",\"message\":\"Wait.\"}}"));
      }
      assertSigns(key);

      azure.replyOnce(new Reply(403, "{\"error\":{\"code\":\"Forbidden\",\"message\":\"No.\"}}"));
      assertThatThrownBy(() -> signOnce(key)).hasMessageEndingWith("No.");
    }
  }

  private SigningKey key(String type, String script, String url, String scheme)
      throws GeneralSecurityException {
    pair =
        type.startsWith("secp")
            ? AwsStandIn.curve(type)
            : KeyPairGenerator.getInstance(type).generateKeyPair();
    Path file = Path.of(System.getProperty("splicesig.root"), "src/examples/keys", script);
    String path = "PATH=" + dir + ":" + System.getenv("PATH");
    return SigningKey.command(
        List.of("env", path, "no_proxy=*", "sh", file.toString(), url, scheme),
        VerifyingKey.of(pair.getPublic()));
  }

  private Reply asymmetricSign(Asked request, String hash) throws GeneralSecurityException {
    assertRequest(request, GOOGLE_KEY + ":asymmetricSign", "gcloud");
    boolean whole = hash.equals("none");
    assertThat(request.body()).startsWith(whole ? "{\"data\":" : "{\"digest\":{");
    byte[] signature =
        sign(Base64.getDecoder().decode(request.member(whole ? "data" : hash)), "NONEwithECDSA");
    return new Reply(
        200,
        "{\"signature\":\"%s\",\"name\":\"%s\",\"protectionLevel\":\"HSM\"}"
            .formatted(Base64.getEncoder().encodeToString(signature), GOOGLE_KEY.substring(4)));
  }

  private Reply keyVaultSign(Asked request, String algorithm) throws GeneralSecurityException {
    assertRequest(request, AZURE_KEY + "/sign?api-version=7.4", "az");
    assertThat(request.member("alg")).isEqualTo(algorithm);
    byte[] signature =
        sign(Base64.getUrlDecoder().decode(request.member("value")), "NONEwithECDSAinP1363Format");
    return new Reply(
        200,
        "{\"kid\":\"https://a.example%s\",\"value\":\"%s\"}"
            .formatted(
                AZURE_KEY, Base64.getUrlEncoder().withoutPadding().encodeToString(signature)));
  }

  private static void assertRequest(Asked request, String target, String program) {
    assertThat(request.method() + " " + request.target()).isEqualTo("POST " + target);
    assertThat(request.headers().getFirst("Authorization")).isEqualTo("Bearer dummy-of-" + program);
    assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/json");
  }

  /** Signs a digest, or for Ed25519 a whole message. */
  private byte[] sign(byte[] input, String ecdsa) throws GeneralSecurityException {
    String type = pair.getPrivate().getAlgorithm();
    boolean rsa = type.equals("RSA");
    Signature signature =
        Signature.getInstance(rsa ? "NONEwithRSA" : type.equals("EC") ? ecdsa : type);
    signature.initSign(pair.getPrivate());
    signature.update(rsa ? Arrays.concatenate(DIGEST_INFO, input) : input);
    return signature.sign();
  }
}
