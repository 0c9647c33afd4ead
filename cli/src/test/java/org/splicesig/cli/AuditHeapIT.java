package org.splicesig.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.history.ArchiveWriter;
import org.splicesig.history.SaltedMessage;
import org.splicesig.history.Seal;
import org.splicesig.history.Sequence;

/** The packaged {@code audit}, in the heap that its page promises. */
class AuditHeapIT extends WithKeys {
  private static final String AUDIT =
      "\"$JAVA_HOME/bin/java\" -Xmx64m -jar \"$JAR\" audit --key a=a.pub";

  @Test
  void takesTheLongestMessagesOfANodeAndMoreThanTheHeapCouldHold() throws Exception {
    // A zero takes six bytes as text, and the letter makes Java keep two bytes for each character.
    byte[] escaped = new byte[1 << 20];
    escaped[0] = (byte) 0xc4;
    escaped[1] = (byte) 0x81;
    List<byte[]> bodies = List.of(escaped, new byte[4 << 20]);
    try (SignQueue queue = MerkleSigner.builder("a", SigningKey.read(key)).start();
        OutputStream out = Files.newOutputStream(dir.resolve("archive"))) {
      Function<Message, SignedMessage> signer =
          message -> queue.submit(message).toCompletableFuture().join();
      var archive = new ArchiveWriter(out, "", "a");
      var sequence = new Sequence();
      for (int i = 0; i < 20; i++) {
        var message = SaltedMessage.of(Message.of(bodies.get(i % 2)), new byte[16]);
        archive.message("a", message);
        sequence.append(message.leafHash());
      }
      Seal seal = Seal.of("", Seal.EVERYONE, sequence, Instant.EPOCH);
      archive.seal(signer.apply(Message.of(seal.toBytes(), Seal.CONTEXT)), null);
      archive.end(signer);
    }
    assertThat(Shell.run(dir, AUDIT + " archive").succeeded().out()).contains("\"messages\":20");
  }

  @Test
  void refusesALineThatIsLongerThanTheHeap() throws Exception {
    Run run = Shell.run(dir, "head -c 100000000 /dev/zero | " + AUDIT);
    assertThat(run.out()).contains("line 1: the line is longer than the limit of 24 MiB");
  }
}
