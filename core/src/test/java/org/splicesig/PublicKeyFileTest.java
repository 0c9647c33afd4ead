package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicKeyFileTest {
  @Test
  void aRawKeyWhoseBytesSpellADocumentIsStillAKey(@TempDir Path dir) throws IOException {
    byte[] raw = Base64.getDecoder().decode("eyJrZXlzIiJwdWJsaWNfa2V5Ik9ndqthc3Az1wFWDkQ=");
    Path file = Files.write(dir.resolve("raw.pub"), raw);

    assertThat(PublicKeyFile.read(file).keys()).containsExactly(VerifyingKey.read(file));
  }
}
