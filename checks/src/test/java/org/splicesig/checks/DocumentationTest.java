package org.splicesig.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the README, the changelog and the pages of {@code docs/} to the code and to each other. */
class DocumentationTest {
  private static final Path ROOT = Path.of(System.getProperty("splicesig.root"));

  /** A block of Java, and the block of text straight after it, if there is one. */
  private static final Pattern JAVA =
      Pattern.compile("(?s)```java\n(.*?)```(?:\\s*```text\n(.*?)```)?");

  /** A link's file and its anchor, either of which may be empty. A URL does not match. */
  private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)#?([^):]*)\\)");

  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  /** What the pages' fragments take from the application around them. */
  private static final String SURROUNDINGS =
      """
      import java.net.*;
      import java.nio.file.Path;
      import java.time.Duration;
      import java.util.*;
      import java.util.concurrent.*;
      import org.apache.kafka.clients.consumer.ConsumerRecord;
      import org.splicesig.*;
      import org.splicesig.federation.*;
      import org.splicesig.federation.model.*;
      import org.splicesig.gateway.*;
      import org.splicesig.kafka.*;
      import org.splicesig.kms.*;
      import org.splicesig.netty.*;
      import org.splicesig.schemes.*;
      import org.splicesig.schemes.flow.*;
      import org.splicesig.schemes.progressive.*;
      import org.splicesig.splice.*;
      import org.splicesig.spring.*;
      import org.springframework.context.annotation.*;
      import org.springframework.stereotype.Service;

      abstract class Manual {
        SigningKey key;
        VerifyingKey publicKey, theirKey;
        TrustedKeys keys, trustedKeys;
        byte[] bytes, data, json, packet, payload, signature;
        List<byte[]> packets;
        char[] pin;
        int slot;
        boolean matters;
        String saved, token;
        Random random;
        Message message;
        List<Message> messages;
        SignedMessage signed;
        Object connection;
        Node node;
        NettyLinks links;
        GatewayClient client;
        ConsumerRecord<byte[], byte[]> record;

        abstract void handle(Object... parts);
        abstract void rank(Message message, double errorBoundLog2);
        abstract void send(Object... parts);
        abstract void store(SignedMessage evidence);
        abstract void use(byte[] payload);
        abstract CompletionStage<VerifyingKey> fetchKey(String origin, KeyId keyId);
      """;

  @TempDir Path dir;

  @Test
  void eachProgramRunsAndPrintsWhatItsPageSays() throws Exception {
    List<MatchResult> programs = java().stream().filter(DocumentationTest::isProgram).toList();
    assertThat(programs).isNotEmpty();
    for (MatchResult program : programs) {
      Path folder = Files.createTempDirectory(dir, "example");
      Path source = Files.writeString(folder.resolve("Example.java"), program.group(1));
      Path out = folder.resolve("out");
      Path err = folder.resolve("err");
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      Process process =
          new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), source.toString())
              .directory(folder.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile())
              .start();
      try {
        int status = process.waitFor();
        assertThat(status).as("%s", Files.readString(err)).isZero();
      } finally {
        process.destroyForcibly();
      }
      assertThat(Files.readString(out)).isEqualToNormalizingNewlines(program.group(2));
    }
  }

  @Test
  void theFragmentsCompile() throws IOException {
    List<MatchResult> fragments = java().stream().filter(block -> !isProgram(block)).toList();
    assertThat(fragments).isNotEmpty();
    StringBuilder code = new StringBuilder(SURROUNDINGS);
    for (int i = 0; i < fragments.size(); i++) {
      code.append("void fragment%d() throws Exception {\n".formatted(i));
      code.append(fragments.get(i).group(1)).append("}\n");
    }
    Sources.compile(dir, List.of(new Sources.Source("docs.Manual", code + "}")));
  }

  @Test
  void eachLinkLeadsToAFileAndItsHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult link : find(LINK, page)) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        String anchor = link.group(2);
        if (!Files.exists(target) || !(anchor.isEmpty() || anchors(target).contains(anchor))) {
          broken.add(ROOT.relativize(page) + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return find(HEADING, page).stream()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static boolean isProgram(MatchResult block) {
    return block.group(1).contains("void main(");
  }

  private static List<MatchResult> java() throws IOException {
    List<MatchResult> blocks = new ArrayList<>();
    for (Path page : pages()) {
      blocks.addAll(find(JAVA, page));
    }
    return blocks;
  }

  private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().toList();
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md", "CHANGELOG.md").map(ROOT::resolve),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }
}
