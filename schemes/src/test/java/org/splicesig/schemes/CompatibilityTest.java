package org.splicesig.schemes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.splicesig.VerifyingKey;
import org.splicesig.schemes.internal.key.ResearchPublicKey;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;
import org.splicesig.schemes.internal.scra.ScraScheme;

/** Files that the first release wrote. Every later one must read them, so they are never remade. */
class CompatibilityTest {
  private static final byte[] DATA = "sample".getBytes(UTF_8);

  private static Path sample(String name) throws URISyntaxException {
    return Path.of(CompatibilityTest.class.getResource("/format-1/").toURI()).resolve(name);
  }

  /** An id is a hash of the public key's encoding, which may have megabytes, and so fixes it. */
  @ParameterizedTest
  @CsvFileSource(resources = "/format-1/key-ids.csv")
  void aKeyKeepsItsIdAndItsSignature(String name, String id) throws Exception {
    VerifyingKey key =
        name.startsWith("scra")
            ? ResearchKeys.readVerifyingKey(sample(name + ".pub"))
            : ResearchKeys.readSigningKey(sample(name + ".key")).verifyingKey();
    assertThat(key.id()).hasToString(id);
    assertThat(key.algorithm()).isEqualTo(name);
    byte[] signature = Files.readAllBytes(sample(name + ".sig"));
    // The plain check reads the same bytes, and saves the seconds that coding a matrix takes.
    assertThat(
            ResearchPublicKey.of(key).key() instanceof ProgressiveScheme.PublicKey progressive
                ? progressive.verifyPlain(DATA, signature)
                : key.verify(DATA, signature))
        .isTrue();
  }

  /** The named sizes have private keys of up to 3 MB, in the same layout. */
  @Test
  void aTableOfScraStillSigns() throws Exception {
    byte[] table = Files.readAllBytes(sample("scra-386-256.table"));
    var secret = new ScraScheme(386, 1).decodeSecret(table, new SecureRandom());
    assertThat(secret.publicKey().verify(DATA, secret.sign(DATA))).isTrue();
  }

  @Test
  void everySchemeHasASample() throws Exception {
    assertThat(Files.readAllLines(sample("key-ids.csv")))
        .map(line -> line.substring(0, line.indexOf(',')))
        .containsExactlyInAnyOrderElementsOf(ResearchKeys.names());
  }
}
