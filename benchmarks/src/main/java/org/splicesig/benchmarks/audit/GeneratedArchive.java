package org.splicesig.benchmarks.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CountingOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.splicesig.Algorithm;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.benchmarks.chat.MadeUpText;
import org.splicesig.history.ArchiveWriter;
import org.splicesig.history.SaltedMessage;
import org.splicesig.history.Seal;
import org.splicesig.history.Sequence;

/**
 * A gzipped archive of made-up chat among three origins, each with an ML-DSA-65 key.
 *
 * @param keys an ORIGIN=FILE for each
 * @param bodyBytes the size of the bodies, joined
 * @param zippedBodyBytes the size of that in gzip
 */
record GeneratedArchive(Path file, List<String> keys, long bodyBytes, long zippedBodyBytes) {
  private static final String ROOM = "room-7";

  private record Sender(String origin, SigningKey key, Sequence sequence, List<byte[]> block) {
    Sender(String origin) {
      this(origin, SigningKey.generate(Algorithm.ML_DSA_65), new Sequence(), new ArrayList<>());
    }

    void sent(byte[] leafHash) {
      if (block.size() == Seal.BLOCK_LEAVES) {
        block.clear();
      }
      block.add(leafHash);
      sequence.append(leafHash);
    }

    SignedMessage seal() {
      return sign(Seal.of(ROOM, Seal.EVERYONE, sequence, Instant.now()).toSign(block).message());
    }

    SignedMessage sign(Message message) {
      try (SignQueue queue = MerkleSigner.builder(origin, key).start()) {
        return queue.submit(message).toCompletableFuture().join();
      }
    }
  }

  static GeneratedArchive write(Path directory, int messages) throws IOException {
    List<Sender> senders =
        Stream.of("a.example", "b.example", "c.example").map(Sender::new).toList();
    var random = new Random(1);
    var words = new MadeUpText(random);
    Path file = directory.resolve("archive.jsonl.gz");
    var zippedBodies = new CountingOutputStream(OutputStream.nullOutputStream());
    long bodyBytes = 0;
    try (var out = new GZIPOutputStream(Files.newOutputStream(file));
        var bodies = new GZIPOutputStream(zippedBodies)) {
      var archive = new ArchiveWriter(out, ROOM, senders.get(0).origin());
      for (int i = 0; i < messages; i++) {
        byte[] body = words.sentence().getBytes(UTF_8);
        byte[] salt = new byte[16];
        random.nextBytes(salt);
        var message = SaltedMessage.of(Message.of(body, ROOM), salt);
        Sender sender = senders.get(random.nextInt(senders.size()));
        sender.sent(message.leafHash());
        archive.message(sender.origin(), message);
        bodies.write(body);
        bodyBytes += body.length;
      }
      for (Sender sender : senders) {
        archive.seal(sender.seal(), null);
      }
      archive.end(senders.get(0)::sign);
    }
    List<String> keys = new ArrayList<>();
    for (Sender sender : senders) {
      Path key = directory.resolve(sender.origin() + ".pub");
      sender.key().verifyingKey().write(key);
      keys.add(sender.origin() + "=" + key);
    }
    return new GeneratedArchive(file, keys, bodyBytes, zippedBodies.getCount());
  }
}
