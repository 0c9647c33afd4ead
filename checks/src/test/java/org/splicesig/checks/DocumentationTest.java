package org.splicesig.splice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentationTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** What the manual's fragments take from the application around them. */
  private static final String SURROUNDINGS =
      """
      import java.util.List;
      import java.util.concurrent.CompletionStage;
      import org.splicesig.*;
      import org.splicesig.splice.*;

      abstract class Manual {
        SigningKey key;
        TrustedKeys keys;
        byte[] bytes, signature;
        Message message;
        List<Message> messages;
        SignedMessage signed;
        Object connection;

        abstract void send(Object... parts);
        abstract void store(SignedMessage evidence);
        abstract CompletionStage<VerifyingKey> fetchKey(String origin, KeyId keyId);
      """;

  @TempDir Path dir;

  private static List<String> blocks(String page, String language) throws IOException {
    String text = Files.readString(Path.of(System.getProperty("splicesig.root"), page));
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  @Test
  void theReadmesExampleRunsAndPrintsWhatItSays() throws Exception {
    Path source =
        Files.writeString(dir.resolve("Example.java"), blocks("README.md", "java").get(0));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(java, "-cp", CLASS_PATH, source.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .isEqualToNormalizingNewlines(blocks("README.md", "text").get(0));
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void theManualsFragmentsCompile() throws IOException {
    List<String> fragments = blocks("docs/library.md", "java");
    assertThat(fragments).isNotEmpty();
    StringBuilder code = new StringBuilder(SURROUNDINGS);
    for (int i = 0; i < fragments.size(); i++) {
      code.append("void fragment%d() throws Exception {\n%s}\n".formatted(i, fragments.get(i)));
    }
    Path source = Files.writeString(dir.resolve("Manual.java"), code.append('}'));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-cp", CLASS_PATH, source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
