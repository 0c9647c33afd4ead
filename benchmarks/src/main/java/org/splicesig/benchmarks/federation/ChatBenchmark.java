package org.splicesig.benchmarks.federation;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.splicesig.benchmarks.federation.LinkedGateways.RECEIVER;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.io.CountingOutputStream;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.Verifier;
import org.splicesig.benchmarks.chat.Chat;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.Node;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Published;

/**
 * What chat at a human pace costs once it is sealed: on each side's disk, and in an archive. Each
 * message has a {@code to}, which costs the sender more than a member list: a second sequence.
 */
final class ChatBenchmark {
  /** The default of {@code seal_after_seconds}. */
  private static final Duration SEAL_AFTER = Duration.ofMinutes(10);

  private final LinkedGateways pair;
  private final Chat chat;

  private ChatBenchmark(LinkedGateways pair, Chat chat) {
    this.pair = pair;
    this.chat = chat;
  }

  static void measure(Chat chat) throws IOException, InterruptedException {
    try (var pair = new LinkedGateways("")) {
      new ChatBenchmark(pair, chat).measure();
    }
  }

  private void measure() throws IOException, InterruptedException {
    long empty = backupBytes(pair.sender);
    int rounds = replay();
    for (String conversation : chat.conversations()) {
      pair.awaitSealed(conversation);
    }
    pair.awaitRest();
    report(
        "chat: %,d messages of %.0f bytes on average, in %d conversations, were sealed in %,d rounds; an empty store has %,d bytes",
        chat.lines().size(),
        (double) chat.bodyBytes() / chat.lines().size(),
        chat.conversations().size(),
        rounds,
        empty);
    describe("sender", pair.sender);
    describe("receiver", pair.receiver);
  }

  /**
   * Sends without the pauses, but seals whenever the chat's own clock would have had the gateway do
   * so. Otherwise one root signature would serve every block. Returns the number of rounds.
   */
  private int replay() {
    int rounds = 1;
    long oldestUnsealed = chat.lines().get(0).millis();
    for (Chat.Line line : chat.lines()) {
      if (line.millis() - oldestUnsealed >= SEAL_AFTER.toMillis()) {
        pair.seal();
        rounds++;
        oldestUnsealed = line.millis();
      }
      pair.sender.send(
          "/v1/messages",
          "{\"messages\":[{\"conversation\":\"%s\",\"to\":[\"%s\"],\"id\":\"%s\",\"text\":\"%s\"}]}"
              .formatted(line.conversation(), RECEIVER, UUID.randomUUID(), line.text()));
    }
    pair.seal();
    return rounds;
  }

  private void describe(String side, GatewayProcess gateway) throws IOException {
    double disk = backupBytes(gateway) - chat.bodyBytes();
    double archives = 0;
    for (String conversation : chat.conversations()) {
      List<String> texts = chat.texts(conversation);
      requireReadable(gateway, conversation, texts);
      byte[] archive;
      try (InputStream in = gateway.open("/v1/archive?conversation=" + conversation)) {
        archive = in.readAllBytes();
      }
      pair.requireSealed(new ByteArrayInputStream(archive), texts.size());
      archives += zippedBytes(archive) - zippedBytes(String.join("", texts).getBytes(US_ASCII));
    }
    report(
        "chat, at the %s: beside its body a message takes %.1f bytes of a backup (target under 250), and %.1f of a gzipped archive (target under 48)",
        side, disk / chat.lines().size(), archives / chat.lines().size());
  }

  /** Fails unless a read gives just these texts, each with a signature that is valid alone. */
  private void requireReadable(GatewayProcess gateway, String conversation, List<String> texts) {
    PageRequest all = PageRequest.first().limit(texts.size() + 1);
    List<Published> read =
        gateway.client().read(conversation, all).toCompletableFuture().join().items();
    checkState(read.size() == texts.size(), "%s has %s messages", conversation, read.size());
    Verifier verifier = Verifier.of(pair.senderKeys());
    for (int i = 0; i < texts.size(); i++) {
      SignedMessage signed = read.get(i).signed();
      checkState(
          signed.message().equals(Message.of(texts.get(i).getBytes(US_ASCII), conversation))
              && verifier.verify(signed).isValid(),
          "message %s of %s is another, or is not valid",
          i,
          conversation);
    }
  }

  private static long backupBytes(GatewayProcess gateway) throws IOException {
    Path scratch = Files.createTempDirectory("splicesig-backup");
    try {
      Node.backUp(gateway.directory().resolve("store.db"), scratch.resolve("store.db"));
      return Files.size(scratch.resolve("store.db"));
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static long zippedBytes(byte[] bytes) throws IOException {
    var counter = new CountingOutputStream(OutputStream.nullOutputStream());
    try (var out = new GZIPOutputStream(counter)) {
      out.write(bytes);
    }
    return counter.getCount();
  }
}
