package org.splicesig.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.history.ArchiveWriter;

/** What an exporter with something to hide would do to an archive. */
final class DishonestExport {
  private DishonestExport() {}

  /** Removes the middle message's line, and signs the rest again, so that only a seal can tell. */
  static byte[] withoutAMessage(byte[] archive, String exporter, SigningKey key) {
    List<String> lines = new ArrayList<>(new String(archive, UTF_8).lines().toList());
    lines.remove(lines.size() - 1);
    List<String> messages = lines.stream().filter(line -> line.startsWith("{\"origin\"")).toList();
    if (!messages.isEmpty()) {
      lines.remove(messages.get(messages.size() / 2));
    }
    String rest = String.join("\n", lines) + "\n";
    byte[] digest = Message.of(rest.getBytes(UTF_8)).digest();
    try (SignQueue signer = SimpleSigner.builder(exporter, key).start()) {
      SignedMessage end =
          Gateways.join(signer.submit(Message.ofDigest(digest, ArchiveWriter.CONTEXT)));
      return (rest + "{\"end\":" + MessageJson.toJson(end) + "}\n").getBytes(UTF_8);
    }
  }
}
