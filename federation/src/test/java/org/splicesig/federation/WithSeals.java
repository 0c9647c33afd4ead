package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;

/** The base of tests that seal the room, and audit its archive. */
abstract class WithSeals extends WithNodes {
  static Conversation room(Node node) {
    return node.conversation("room");
  }

  static SignedMessage tell(Node node, String text) {
    return get(room(node).append(text.getBytes(UTF_8)));
  }

  /** Sends the numbers in {@code [from, to)} to the members, a few to a batch. */
  static void tell(Node node, int from, int to) {
    for (List<Integer> some : Iterables.partition(ContiguousSet.closedOpen(from, to), 41)) {
      get(
          node.send(
              Lists.transform(some, i -> Draft.of(Message.of(("" + i).getBytes(UTF_8), "room")))));
    }
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }

  static void list(Node node, String... members) {
    get(room(node).change(MemberChange.NONE.adding(List.of(members), History.NONE)));
  }

  static void pin(Node node, Node other) {
    node.peers().add(other.origin(), null, other.keys().signing());
  }

  /** Starts a relay whose members are these, each of which sends through it. */
  Node relayFor(Node... members) throws IOException {
    Node hub = start("hub");
    for (Node member : members) {
      join(hub, member);
      Stream.of(members)
          .filter(other -> !other.equals(member))
          .forEach(other -> pin(member, other));
      get(room(member).change(MemberChange.NONE.sendingVia("hub")));
      list(hub, member.origin());
    }
    get(room(hub).change(MemberChange.NONE.relaying(true)));
    return hub;
  }

  /**
   * Waits until the room reads as these, each marked "!" if it is revoked and "?" if it is not
   * sealed.
   */
  static void assertState(Node node, List<String> expected) {
    await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(read(node, 0))
                    .map(it -> text(it) + (it.revoked() ? "!" : it.sealed() ? "" : "?"))
                    .isEqualTo(expected));
  }

  static void assertState(Node node, String... expected) {
    assertState(node, List.of(expected));
  }

  static void assertValidUnder(Node origin, List<PublishedMessage> messages) {
    Verifier verifier = Verifier.of(TrustedKeys.of(origin.origin(), origin.keys().signing()));
    assertThat(messages).isNotEmpty().allMatch(it -> verifier.verify(it.signed()).isValid());
  }

  static void drain(Node from, String to) {
    eventually(() -> backlog(from, to).outboxMessages() == 0);
  }

  static void awaitLink(Node node, String from) {
    eventually(() -> node.peers().status(from).orElseThrow().incoming().up());
  }

  /** Audits a node's archive under each node's current key, and sums the report up. */
  static String audit(Node exporter, Node... others) throws IOException {
    var archive = new ByteArrayOutputStream();
    // The wait has no end, so one for a seal that will never come fails the test.
    var ready = room(exporter).archive(Duration.ofDays(1)).toCompletableFuture();
    eventually(ready::isDone);
    get(get(ready).writeTo(archive));
    var audit = new Audit();
    Lists.asList(exporter, others)
        .forEach(node -> audit.trust(node.origin(), node.keys().signing()));
    AuditReport report = audit.check(new ByteArrayInputStream(archive.toByteArray()));
    if (!(report instanceof AuditReport.Genuine checked)) {
      return report.toString();
    }
    var summary = new StringBuilder(report.verdict());
    checked
        .origins()
        .forEach(
            (origin, part) ->
                summary.append(
                    " %s:%s-%s+%s/%s"
                        .formatted(
                            origin,
                            part.messages(),
                            part.erased(),
                            part.unsealed(),
                            part.branches())));
    return summary.toString();
  }

  /** Returns the first column of a query on a node's store. */
  List<String> query(Node node, String query) {
    try {
      return stores.query(node.origin(), query);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** Starts a node again on a backup. */
  Node restore(Node node, Path backup) throws IOException {
    node.close();
    stores.restore(node.origin(), backup);
    return start(node.origin());
  }

  Path backUp(Node node) throws IOException {
    Path copy = Files.createTempDirectory(dir, "backup").resolve("copy.db");
    stores.backUp(node.origin(), copy);
    return copy;
  }
}
