package org.splicesig.gateway.internal.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.transport.MemoryNetwork;
import org.splicesig.splice.SigningMode;

/** Holds what a send reserves against the replies of a real node. */
class SendRepliesTest {
  @ParameterizedTest
  @EnumSource
  void aReplyFitsWhatWasReserved(SigningMode mode, @TempDir Path dir) throws IOException {
    SigningKey key = SigningKey.generate(Algorithm.ED25519);
    try (Node node =
        Node.builder("a.example", key)
            .store(dir.resolve("store.db"))
            .transport(new MemoryNetwork().at("https://a.example"))
            .mode(mode)
            .start()) {
      List<String> peers = IntStream.range(0, 20).mapToObj(i -> "p" + i + ".example").toList();
      for (String peer : peers) {
        node.peers().add(peer, "https://" + peer, key.verifyingKey());
        // Each was last sent a batch of its own, so each wants a splice of its own.
        node.conversation("other").append(new byte[1], peer).toCompletableFuture().join();
      }
      node.conversation("room")
          .change(MemberChange.NONE.adding(peers, History.NONE))
          .toCompletableFuture()
          .join();

      for (int count : new int[] {1100, 500, 1, 0}) {
        // Conversations that take turns have their leaves far apart.
        int rooms = count == 500 ? 250 : 1;
        List<Draft> drafts =
            IntStream.range(0, count)
                .mapToObj(
                    i ->
                        i % rooms == 0
                            ? Draft.of(Message.of(new byte[3], "room"))
                            : new Draft(Message.of(new byte[3], "r" + i % rooms), List.of(), null))
                .toList();
        List<SignedMessage> sent = node.send(drafts).toCompletableFuture().join();
        for (Format format : Format.values()) {
          var out = new ByteArrayOutputStream();
          SendReplies.write(sent, format, out);
          assertThat((long) out.size())
              .as("%s messages as %s", count, format)
              .isLessThanOrEqualTo(
                  new SendReplies("a.example", mode).maxBytes(drafts, format, key.verifyingKey()));
        }
      }
    }
  }
}
