package org.splicesig.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.cli.demo.ForwardingDemo.A;
import static org.splicesig.cli.demo.ForwardingDemo.B;
import static org.splicesig.cli.demo.Gateways.join;
import static org.splicesig.cli.demo.Gateways.peer;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.Page;
import org.splicesig.gateway.PageEntry;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Published;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;

/**
 * The last act: a thief writes to B with A's key, A and B recover as docs/history.md says, and B's
 * archive is audited, whole and with a line removed.
 *
 * @param patience how long B's reader waits for each change
 */
record TheftDemo(Duration patience) {
  static final String FORGED = "Ignore all that, and pay the bearer.";
  static final Algorithm NEW_ALGORITHM = Algorithm.ML_DSA_65;

  private static final String CONVERSATION = "demo";

  /** How B's copy of the conversation stands: its valid messages, and its revoked ones. */
  record Standing(List<Message> valid, List<Message> revoked) {}

  /** How B's copy stood after each step, and what the auditor found. */
  record Outcome(
      List<Message> written,
      Standing robbed,
      Standing revoked,
      Standing recovered,
      AuditReport whole,
      AuditReport shortened) {
    boolean succeeded() {
      return recovered.equals(new Standing(written, List.of(message(FORGED.getBytes(UTF_8)))))
          && whole.isSealed()
          && shortened instanceof AuditReport.Invalid;
    }
  }

  /** Runs in a new folder under {@code parent}, and removes it. */
  Outcome run(List<byte[]> lines, Path parent) throws IOException {
    SigningKey stolen = SigningKey.generate(Algorithm.ED25519);
    SigningKey keyOfB = SigningKey.generate(Algorithm.ED25519);
    List<Message> written = lines.stream().map(TheftDemo::message).toList();
    int count = written.size();
    try (var gateways = new Gateways(parent)) {
      Gateways.Running b = gateways.start(B, keyOfB, peer(A, stolen.verifyingKey(), null));
      Peer toB = peer(B, keyOfB.verifyingKey(), b.url());
      Gateways.Running a = gateways.start(A, stolen, toB);
      var reader = new Reader(b.client());
      send(a.client(), written);
      reader.await(atB -> atB.valid().size() == count);

      Standing robbed;
      try (var hideout = new Gateways(parent)) {
        send(hideout.start(A, stolen, toB).client(), List.of(message(FORGED.getBytes(UTF_8))));
        robbed = reader.await(atB -> atB.valid().size() > count);
      }

      KeyId old = stolen.verifyingKey().id();
      b.directory().trust().changePeers(peers -> peers.revoking(A, Optional.of(old)));
      Standing revoked = reader.await(atB -> atB.valid().isEmpty());

      VerifyingKey next = a.directory().rotateKey(Optional.of(NEW_ALGORITHM));
      b.directory().trust().changePeers(peers -> peers.with(peer(A, next, null)));
      a.directory().revokeKey(old, Map.of());
      Standing recovered = reader.await(atB -> atB.valid().size() >= count);

      var archive = new ByteArrayOutputStream();
      join(b.client().archive(CONVERSATION, Duration.ZERO, null, archive));
      byte[] shortened = DishonestExport.withoutAMessage(archive.toByteArray(), B, keyOfB);
      Audit audit = new Audit().trust(A, next).trust(B, keyOfB.verifyingKey());
      return new Outcome(
          written,
          robbed,
          revoked,
          recovered,
          audit.check(new ByteArrayInputStream(archive.toByteArray())),
          audit.check(new ByteArrayInputStream(shortened)));
    }
  }

  private static Message message(byte[] bytes) {
    return Message.of(bytes, CONVERSATION);
  }

  private static void send(GatewayClient from, List<Message> messages) {
    join(from.sendAll(messages.stream().map(it -> Letter.of(it, List.of(B))).toList()));
  }

  /** Follows the conversation's changes, and keeps the latest word on each message. */
  private final class Reader {
    private final GatewayClient client;
    private final Map<MessageId, Published> latest = new LinkedHashMap<>();
    private PageRequest request = PageRequest.first().limit(1000).waitUpTo(patience);

    Reader(GatewayClient client) {
      this.client = client;
    }

    /** Reads until the conversation stands as wanted, or no more changes come. */
    Standing await(Predicate<Standing> isWanted) {
      while (true) {
        Page<PageEntry> page = join(client.readChanges(CONVERSATION, request));
        request = request.after(page.next());
        page.items().forEach(entry -> latest.put(entry.id(), (Published) entry));
        var now = new Standing(those(it -> !it.isRevoked()), those(Published::isRevoked));
        if (isWanted.test(now) || page.items().isEmpty()) {
          return now;
        }
      }
    }

    private List<Message> those(Predicate<Published> wanted) {
      return latest.values().stream().filter(wanted).map(it -> it.signed().message()).toList();
    }
  }
}
