package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.splicesig.Inspection;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.cli.main.Splicesig;

class SignTest extends WithKeys {
  /** Returns each signature as "leaf/size[splices]". */
  private static List<String> shapes(Run run) throws MalformedException {
    List<String> shapes = new ArrayList<>();
    for (SignedMessage signed : run.succeeded().signed()) {
      Inspection proof = signed.inspect();
      shapes.add(proof.leaves().get(0) + "/" + proof.treeSize() + proof.splices());
    }
    return shapes;
  }

  @Test
  void linesAreBytes() throws Exception {
    String input = "\357\273\277bom\r\n\n\377\0\n a\rb \r\r\nlast\r";
    Run run =
        Run.in(Map.of(), new ByteArrayInputStream(input.getBytes(ISO_8859_1)), signing())
            .succeeded();
    assertThat(run.signed())
        .map(signed -> new String(signed.message().bytes().orElseThrow(), ISO_8859_1))
        .containsExactly("\357\273\277bom", "", "\377\0", " a\rb \r", "last\r");
    assertThat(verify(run.out()).succeeded().lines()).hasSize(5);
    assertThat(sign("").succeeded().out()).isEmpty();
  }

  @Test
  void batchesAreCutExactlyInEachMode() throws Exception {
    assertThat(shapes(sign(numbered(5), "--batch", 2)))
        .containsExactly("0/2[]", "1/2[]", "2/4[2]", "3/4[2]", "4/5[4]");
    assertThat(shapes(sign(numbered(5), "--batch", 2, "--mode", "Merkle")))
        .containsExactly("0/2[]", "1/2[]", "0/2[]", "1/2[]", "0/1[]");
    assertThat(shapes(sign(numbered(2), "--batch", 2, "--mode", "simple")))
        .containsExactly("0/1[]", "0/1[]");
    assertThat(shapes(sign(numbered(17_001), "--batch", 17_000)))
        .startsWith("0/17000[]")
        .endsWith("16999/17000[]", "17000/17001[17000]");
  }

  @Test
  void aFileGetsLargeBatches() throws Exception {
    assertThat(shapes(sign("", write("in.txt", numbered(16_385)))))
        .startsWith("0/16384[]")
        .endsWith("16384/16385[16384]");
  }

  @Test
  void jsonLinesCarryContextsAndHints() throws Exception {
    String input =
        """
        \uFEFF{"text":"one","splice_to":["b"]}\r
        \r
        {"data":"/w==","context":"own"}
        {"digest":"47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=","splice_to":["b"]}\
        """;
    Run run = sign(input, "--input", "jsonl", "--context", "@é", "--batch", 1);
    assertThat(shapes(run)).containsExactly("0/1[]", "1/2[1]", "2/3[1]");
    assertThat(run.column("context")).containsExactly("@é", "own", "@é");
    assertThat(run.column("text")).containsExactly("one", null, null);
    assertThat(verify(run.out()).succeeded().lines()).hasSize(3);
  }

  @Test
  void whatCameBeforeABadLineIsStillSigned() throws Exception {
    Path lines = write("in.txt", "1234\r\n12345\nnever\n");
    assertThat(
            sign("", "--max-message", 4, "--batch", 10, lines)
                .failedWith("in.txt, line 2", "limit of 4 bytes")
                .column("text"))
        .containsExactly("1234");
    Run json = sign("{\"text\":\"a\"}\n\n{\"txt\":\"b\"}\n", "--input", "jsonl");
    json.failedWith("standard input, line 3", "must be present");
    assertThat(verify(json.out()).succeeded().lines()).hasSize(1);
  }

  @Test
  void aLineWithoutEndIsRefused() {
    sign("", "/dev/zero").failedWith("/dev/zero, line 1", "16777216 bytes");
  }

  @Test
  void aFailedWriteIsAnError() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    for (int lines : new int[] {1, 1000}) {
      var err = new ByteArrayOutputStream();
      InputStream in = new ByteArrayInputStream(numbered(lines).getBytes(UTF_8));
      int status = Splicesig.run(Session.of(in, full, err, Map.of()), Run.strings(signing()));
      new Run(status, "", err.toString(UTF_8))
          .failedWith("cannot write to standard output: No space left on device");
    }
  }

  @Test
  void namesBadOptionsAndFiles() {
    Run.of("sign", "--key", key, "--origin", "a/b").failedWith("'a/b' is not an origin");
    sign("", "--batch", 0).failedWith("--batch");
    sign("", "--batch", 5_000_000).failedWith("at most 4194304");
    sign("", "--mode", "fast\033[2J").failedWith("fast\\u{1b}[2J", "spliced");
    sign("", "--context", "é".repeat(128)).failedWith("256 bytes");
    sign("", "--context", "a\uFFFD").failedWith("argument 7", "UTF-8");
    sign("", "--max-message", "1GiB").failedWith("at most 512MiB");
    sign("", dir.resolve("none")).failedWith("none: no such file or directory");
    sign("", dir).failedWith("is a directory");
  }

  @Test
  void namesWhatIsWrongWithAKey() throws Exception {
    key = pub;
    sign("").failedWith("a.pub", "public key", "private");
    var generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(1024);
    key =
        Files.write(
            dir.resolve("short.key"), generator.generateKeyPair().getPrivate().getEncoded());
    sign("").failedWith("short.key", "1024", "2048");
  }

  @Test
  void readsKeyFilesAsPeopleKeepThem() throws Exception {
    var generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    var pair = generator.generateKeyPair();
    String text =
        "My key\n"
            + pem("EC PARAMETERS", Base64.getDecoder().decode("BggqhkjOPQMBBw=="))
            + pem("PRIVATE KEY", pair.getPrivate().getEncoded());
    key = write("ec.key", text.replace("\n", "\r\n"));
    pub = write("ec.pub", "Theirs\n" + pem("PUBLIC KEY", pair.getPublic().getEncoded()));
    assertThat(verify(sign("hi").succeeded().out()).succeeded().lines()).hasSize(1);
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  @Test
  void takesThePasswordFromTheEnvironment() throws Exception {
    key = Shell.encrypt(key, "sesame");
    assertThat(signWithPassword("sesame").succeeded().column("text")).containsExactly("h");
    signWithPassword("barley").failedWith("wrong password");
    sign("h").failedWith("encrypted", "SPLICESIG_KEY_PASSWORD");
  }

  private Run signWithPassword(String password) {
    InputStream line = new ByteArrayInputStream(new byte[] {'h'});
    return Run.in(Map.of("SPLICESIG_KEY_PASSWORD", password), line, signing());
  }
}
