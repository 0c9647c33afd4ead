package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.numbered;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.splicesig.federation.internal.store.jdbc.StoreFile;
import org.splicesig.gateway.Site;

/** What a restore has lost is fetched again, or shows in the status, the metrics and the log. */
@Isolated("it takes over standard error")
class RestoredHistoryTest extends SealedMesh {
  private static final ByteArrayOutputStream LOG = new ByteArrayOutputStream();
  private static final PrintStream ERRORS = System.err;

  private Member sender;
  private Member receiver;

  @BeforeAll
  static void takeLog() {
    System.setErr(new PrintStream(LOG, true, UTF_8));
  }

  @AfterAll
  static void giveLogBack() {
    System.setErr(ERRORS);
  }

  /** Each test's sender has a name of its own, by which its lines in the log are known. */
  private void federate(String name) throws IOException {
    sender = node(name);
    receiver = node("b");
    link(sender, receiver);
    sender.changeMembers(ROOM, "'add':['b.example']");
  }

  private void sendSealed(int from, int to) throws IOException {
    tell(sender, from, to);
    seal(sender);
    assertState(receiver, numbered(0, to));
    sender.drain(receiver);
  }

  private Path backUp(Member member) throws IOException {
    Path copy = dir.resolve(member.origin + ".backup");
    member.site.directory.backUp(copy);
    return copy;
  }

  /** Has the sender forget every body, as if they were past their time. */
  private void expire() throws IOException {
    sender.site.stop();
    sender.configure("federation.retain_days = 0.00001").start();
    eventually(() -> sender.read(ROOM, 0).isEmpty());
    sender.site.stop();
    sender.configure().start();
  }

  private void assertReported(int missing, int branches, String logged) throws IOException {
    String trouble =
        "[{\"conversation\":\"room\",\"origin\":\"%s\",\"missing\":%s,\"branches\":%s}]"
            .formatted(sender.origin, missing, branches);
    soon(() -> assertThat(receiver.site.status().at("/history/troubles")).hasToString(trouble));
    soon(
        () ->
            assertThat(receiver.site.get("/metrics").body())
                .contains(
                    "\nsplicesig_history_missing " + missing + ".0\n",
                    "\nsplicesig_history_branches " + branches + ".0\n"));
    String line = "the seals of " + sender.origin + " in \"room\" show " + logged;
    soon(() -> assertThat(LOG.toString(UTF_8)).contains(line));
  }

  @Test
  void aRestoredSenderIsABranchAndTheConversationGoesOn() throws Exception {
    federate("restored");
    sendSealed(0, 2);
    Path copy = backUp(sender);
    sendSealed(2, 4);

    sender.restore(copy);
    tell(sender, 4, 7);
    seal(sender);

    assertReported(0, 1, "a branch");
    assertState(receiver, List.of("m0", "m1", "m2?", "m3?", "m4", "m5", "m6"));
    assertThat(audit(receiver, sender))
        .isEqualTo("unsealed: restored.example 5, 2 unsealed, 1 branch");
  }

  @Test
  void aRestoredReceiverGetsBackAllThatTheSenderHolds() throws Exception {
    federate("holding");
    sendSealed(0, 2);
    Path copy = backUp(receiver);
    sendSealed(2, 300);
    // By then its outbox has let go of them.
    sender.site.stop();
    sender.start(Site.withClock(() -> Instant.now().plus(Duration.ofDays(8))));
    eventually(
        () -> StoreFile.query(sender.site.directory.store(), "SELECT 1 FROM dispatch").isEmpty());

    receiver.restore(copy);

    assertState(receiver, numbered(0, 300));
    assertThat(audit(receiver, sender)).isEqualTo("sealed: holding.example 300");
    assertThat(receiver.site.status().at("/history/troubles")).isEmpty();
  }

  @Test
  void aRestoredReceiverReportsWhatTheSenderNoLongerHolds() throws Exception {
    federate("forgetful");
    sendSealed(0, 2);
    Path copy = backUp(receiver);
    sendSealed(2, 5);
    expire();

    receiver.restore(copy);

    assertReported(3, 0, "a gap of 3 messages");
    assertThat(audit(receiver, sender)).isEqualTo("sealed: forgetful.example 5, 3 erased");
  }

  @Test
  void bothAreRestoredAndTheSendersCopyIsTheOlder() throws Exception {
    federate("older");
    sendSealed(0, 2);
    Path sendersCopy = backUp(sender);
    sendSealed(2, 4);
    Path receiversCopy = backUp(receiver);
    sendSealed(4, 6);

    restoreBoth(sendersCopy, receiversCopy);
    tell(sender, 6, 9);
    seal(sender);

    assertReported(0, 1, "a branch");
    assertState(receiver, List.of("m0", "m1", "m2?", "m3?", "m6", "m7", "m8"));
  }

  @Test
  void bothAreRestoredAndTheReceiversCopyIsTheOlder() throws Exception {
    federate("newer");
    sendSealed(0, 2);
    Path receiversCopy = backUp(receiver);
    sendSealed(2, 4);
    expire();
    Path sendersCopy = backUp(sender);
    sendSealed(4, 6);

    restoreBoth(sendersCopy, receiversCopy);

    assertReported(2, 0, "a gap of 2 messages");
    assertState(receiver, numbered(0, 2));
  }

  private void restoreBoth(Path sendersCopy, Path receiversCopy) throws IOException {
    receiver.site.stop();
    sender.restore(sendersCopy);
    receiver.restore(receiversCopy);
  }
}
