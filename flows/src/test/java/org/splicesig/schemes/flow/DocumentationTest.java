package org.splicesig.schemes.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentationTest {
  private static final String PROGRAM =
      """
      import java.net.InetSocketAddress;
      import java.time.Duration;
      import org.splicesig.*;
      import org.splicesig.schemes.flow.*;

      abstract class Manual {
        abstract void use(byte[] payload);

        void example(SigningKey key, byte[] payload) throws Exception {
          %s
        }
      }
      """;

  @Test
  void theManualsExampleCompiles(@TempDir Path dir) throws IOException {
    Path page = Path.of(System.getProperty("splicesig.root"), "docs", "flows.md");
    Matcher example = Pattern.compile("(?s)```java\n(.*?)```").matcher(Files.readString(page));
    assertThat(example.find()).isTrue();
    Path source =
        Files.writeString(dir.resolve("Manual.java"), PROGRAM.formatted(example.group(1)));
    var errors = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-cp", classPath, source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
