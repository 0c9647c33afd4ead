package org.splicesig.cli.demo;

import static org.splicesig.cli.demo.Gateways.join;
import static org.splicesig.cli.demo.Gateways.peer;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.gateway.Forwarding;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.Page;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Published;
import org.splicesig.gateway.Verification;

/**
 * The second act: A writes to B, B forwards to C, and C checks A's signatures. Neither A nor C has
 * the other's address, and A does not know of C at all.
 *
 * @param keyAtC the key that C believes to be A's
 * @param patience how long a reader waits for each page
 */
record ForwardingDemo(SigningKey keyOfA, VerifyingKey keyAtC, Duration patience) {
  static final String A = "a.example";
  static final String B = "b.example";
  static final String C = "c.example";

  private static final String CONVERSATION = "demo";

  /** What each step did. The verdicts are C's, one for each message that it read. */
  record Outcome(
      List<SignedMessage> written,
      int readAtB,
      long forwarded,
      List<SignedMessage> readAtC,
      List<Verification> verdicts) {
    /** Counts the messages that C found valid and that are A's, unchanged and in their places. */
    int proven() {
      int proven = 0;
      for (int i = 0; i < Math.min(written.size(), readAtC.size()); i++) {
        SignedMessage read = readAtC.get(i);
        if (verdicts.get(i).isValid()
            && read.origin().equals(A)
            && read.message().equals(written.get(i).message())) {
          proven++;
        }
      }
      return proven;
    }

    boolean succeeded() {
      return proven() == written.size() && readAtC.size() == written.size();
    }
  }

  /** Runs in a new folder under {@code parent}, and removes it. */
  Outcome run(List<byte[]> messages, Path parent) throws IOException {
    SigningKey keyOfB = SigningKey.generate(Algorithm.ED25519);
    SigningKey keyOfC = SigningKey.generate(Algorithm.ED25519);
    try (var gateways = new Gateways(parent)) {
      // Backwards, so that each knows the port of the one that it dials.
      Gateways.Running c =
          gateways.start(C, keyOfC, peer(A, keyAtC, null), peer(B, keyOfB.verifyingKey(), null));
      Gateways.Running b =
          gateways.start(
              B,
              keyOfB,
              peer(A, keyOfA.verifyingKey(), null),
              peer(C, keyOfC.verifyingKey(), c.url()));
      Gateways.Running a = gateways.start(A, keyOfA, peer(B, keyOfB.verifyingKey(), b.url()));
      return play(messages, a.client(), b.client(), c.client());
    }
  }

  private Outcome play(List<byte[]> messages, GatewayClient a, GatewayClient b, GatewayClient c) {
    List<Letter> letters =
        messages.stream()
            .map(bytes -> Letter.of(Message.of(bytes, CONVERSATION), List.of(B)))
            .toList();
    List<SignedMessage> written = join(a.sendAll(letters));
    List<SignedMessage> atB = read(b, written.size());
    long forwarded =
        join(b.forwardAll(atB, List.of(C))).stream().filter(Forwarding::isQueued).count();
    List<SignedMessage> atC = read(c, forwarded);
    return new Outcome(written, atB.size(), forwarded, atC, join(c.verifyAll(atC)));
  }

  /** Reads until it has {@code count} messages, or no more come. */
  private List<SignedMessage> read(GatewayClient client, long count) {
    List<SignedMessage> messages = new ArrayList<>();
    PageRequest request = PageRequest.first().waitUpTo(patience);
    while (messages.size() < count) {
      Page<Published> page = join(client.read(CONVERSATION, request));
      if (page.items().isEmpty()) {
        break;
      }
      page.items().forEach(item -> messages.add(item.signed()));
      request = request.after(page.next());
    }
    return messages;
  }
}
