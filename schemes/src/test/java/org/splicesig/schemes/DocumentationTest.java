package org.splicesig.schemes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentationTest {
  /** What the manuals' fragments take from the application around them. */
  private static final String SURROUNDINGS =
      """
      import java.nio.file.Path;
      import java.time.Duration;
      import java.util.*;
      import org.splicesig.*;
      import org.splicesig.schemes.*;
      import org.splicesig.schemes.progressive.*;
      import org.splicesig.splice.*;

      abstract class Manual {
        SigningKey key;
        VerifyingKey publicKey;
        byte[] data, signature, payload, packet;
        List<byte[]> packets;
        Message message;
        Random random;
        boolean matters;

        abstract void use(byte[] payload);
        abstract void rank(Message message, double bound);
      """;

  @ParameterizedTest
  @ValueSource(strings = {"research-schemes.md", "progressive.md"})
  void theManualsFragmentsCompile(String page, @TempDir Path dir) throws IOException {
    String text = Files.readString(Path.of(System.getProperty("splicesig.root"), "docs", page));
    List<String> fragments =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(text)
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(fragments).isNotEmpty();
    StringBuilder code = new StringBuilder(SURROUNDINGS);
    for (int i = 0; i < fragments.size(); i++) {
      code.append("void fragment%d() throws Exception {\n%s}\n".formatted(i, fragments.get(i)));
    }
    Path source = Files.writeString(dir.resolve("Manual.java"), code.append('}'));
    var errors = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-cp", classPath, source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
