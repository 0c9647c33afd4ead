package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.KeyQueues.assertCannotStart;
import static org.splicesig.KeyQueues.assertFails;
import static org.splicesig.KeyQueues.assertSigns;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys behind real programs: OpenSSL, and shell scripts around it that misbehave. */
class KeyCommandTest {
  private static final String SIGN = "openssl pkeyutl -sign -rawin -in /dev/stdin -inkey a.key";
  private static final String HANG = "sleep 600 & echo $$ $! > pids.new; mv pids.new pids; wait";

  private KeyLab lab;
  private VerifyingKey publicKey;

  @BeforeEach
  void makeKey(@TempDir Path dir) throws IOException {
    Programs.find("openssl");
    lab = new KeyLab(dir);
    publicKey = lab.generate("a", Algorithm.ED25519).verifyingKey();
  }

  // These are the recipes of docs/keys.md. No shell sees the file's name.
  @ParameterizedTest
  @CsvSource({
    "ed25519, pkeyutl -sign -rawin -in /dev/stdin -inkey",
    "ecdsa-p256, dgst -sha256 -sign",
    "ecdsa-p384, dgst -sha384 -sign",
    "rsa-2048, dgst -sha256 -sign",
    "dsa-2048, dgst -sha256 -sign"
  })
  void signsThroughOpenSsl(String algorithm, String recipe) throws IOException {
    String name = "it's $HOME; \"a\" *";
    VerifyingKey pub = lab.generate(name, Algorithm.parse(algorithm)).verifyingKey();
    List<String> command = new ArrayList<>(List.of(KeyLab.words("openssl " + recipe)));
    command.add(lab.file(name + ".key").toString());

    assertSigns(SigningKey.command(command, pub));
  }

  @Test
  void refusesAnEmptyCommand() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SigningKey.command(List.of(), publicKey))
        .withMessageContaining("names no program");
  }

  @Test
  void namesAMissingProgramButNotItsArguments() {
    String program = lab.file("missing").toString();
    SigningKey key = SigningKey.command(List.of(program, "--token=secret"), publicKey);

    assertThatThrownBy(() -> KeyQueues.builder(key).start())
        .hasMessageContainingAll(program + " could not be started", "No such file")
        .hasMessageNotContaining("secret");
  }

  @Test
  void namesAnotherKey() throws IOException {
    lab.generate("b", Algorithm.ED25519);

    assertCannotStart(script(SIGN.replace("a.key", "b.key")), "do not match");
  }

  @Test
  void takesRawEcdsa() throws IOException {
    publicKey = lab.generate("ec", Algorithm.ECDSA_P256).verifyingKey();
    String raw =
        """
        openssl dgst -sha256 -sign ec.key | openssl asn1parse -inform DER |
          sed -n 's/.*INTEGER *://p' | while read -r n; do printf '%64s' "$n"; done | tr ' ' 0 |
          fold -w2 | while read -r b || [ -n "$b" ]; do printf "\\\\$(printf %o "0x$b")"; done
        """;

    assertSigns(script(raw));
  }

  @Test
  void namesAnEmptyAnswer() throws IOException {
    assertCannotStart(script("echo try --help >&2"), "nothing to standard output: try --help");
  }

  @Test
  void stopsAnEndlessAnswer() throws IOException, InterruptedException {
    assertCannotStart(script("echo $$ > pids; exec yes"), "wrote more than 65536 bytes");
    awaitDeaths();
  }

  @Test
  void givesTheStatusAndABoundedLineOfErrors() throws IOException {
    SigningKey key =
        script("printf 'quota\\r\\n\\033exceeded\\n' >&2; yes | head -c 300000 >&2; exit 7");

    assertThatThrownBy(() -> KeyQueues.builder(key).start())
        .message()
        .startsWith("the key failed: sh ended with status 7: quota exceeded y y")
        .hasSizeLessThan(500);
  }

  @Test
  void isNotBlockedByAFullErrorPipe() throws IOException {
    assertSigns(script("yes | head -c 300000 >&2; " + SIGN));
  }

  @Test
  void doesNotWaitForADaemonThatKeepsThePipes() throws IOException {
    try {
      assertSigns(script(SIGN + "; sleep 600 & echo $! >> pids"));
    } finally {
      processes().forEach(ProcessHandle::destroy);
    }
  }

  @Test
  void recoversFromAFailure() throws IOException {
    SigningKey key = script(SIGN);
    try (SignQueue queue = KeyQueues.builder(key).start()) {
      Files.move(lab.file("a.key"), lab.file("away"));
      assertFails(queue, "ended with status 1", "a.key");

      Files.move(lab.file("away"), lab.file("a.key"));
      assertSigns(queue, key);
    }
  }

  @Test
  void killsAHungProgramWithItsChildrenAndRecovers() throws IOException, InterruptedException {
    var now = new AtomicLong();
    SigningKey key = script(SIGN);
    try (SignQueue queue = KeyQueues.builder(key).clock(now::get).start()) {
      // More often than the queue lets calls hang, so each must really have ended.
      for (int i = 0; i < 6; i++) {
        CompletableFuture<SignedMessage> hung = hang(queue);
        lab.save("key.sh", SIGN);
        now.addAndGet(Duration.ofMinutes(1).toNanos());

        assertSigns(queue, key);
        assertThatThrownBy(hung::join).hasMessageContaining("no signature within 30000 ms");
        awaitDeaths();
      }
    }
  }

  @Test
  void killsAHungProgramWhenTheQueueIsAbandoned() throws IOException, InterruptedException {
    SignQueue queue = KeyQueues.builder(script(SIGN)).start();
    CompletableFuture<SignedMessage> hung = hang(queue);

    queue.close(Duration.ZERO);

    assertThatThrownBy(hung::join).hasCauseInstanceOf(QueueClosedException.class);
    awaitDeaths();
  }

  private SigningKey script(String text) throws IOException {
    lab.save("key.sh", text);
    return SigningKey.command(
        List.of("sh", "-c", "cd \"$0\" && . ./key.sh", lab.dir().toString()), publicKey);
  }

  private CompletableFuture<SignedMessage> hang(SignQueue queue)
      throws IOException, InterruptedException {
    Files.deleteIfExists(lab.file("pids"));
    lab.save("key.sh", HANG);
    CompletableFuture<SignedMessage> hung = KeyQueues.submit(queue);
    while (!Files.exists(lab.file("pids"))) {
      Thread.sleep(5);
    }
    assertThat(processes()).hasSize(2);
    return hung;
  }

  // A killed process whose parent has not yet reaped it is listed, but has no command.
  private List<ProcessHandle> processes() throws IOException {
    return List.of(lab.text("pids").strip().split("\\s+")).stream()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .filter(process -> process.info().command().isPresent())
        .toList();
  }

  private void awaitDeaths() throws IOException, InterruptedException {
    for (int i = 0; i < 6000 && !processes().isEmpty(); i++) {
      Thread.sleep(5);
    }
    assertThat(processes()).isEmpty();
  }
}
