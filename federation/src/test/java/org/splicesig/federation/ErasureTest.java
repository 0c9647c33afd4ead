package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.ErasedMessage;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.history.SaltedMessage;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class ErasureTest extends WithSeals {
  private static final String SECRET = "a secret that is to go";

  private boolean holds(Node node, SignedMessage message) throws IOException {
    String file = stores.text(node.origin());
    return Stream.of(
            SECRET.getBytes(UTF_8), SaltedMessage.of(message).salt(), message.message().digest())
        .anyMatch(bytes -> file.contains(new String(bytes, StandardCharsets.ISO_8859_1)));
  }

  private static SignedMessage sendAmongOthers(Node node) {
    List<Draft> drafts =
        Stream.of("before", SECRET, "after")
            .map(text -> Draft.of(Message.of(text.getBytes(UTF_8), "room")).withId(text))
            .toList();
    return get(node.send(drafts)).get(1);
  }

  /** A batch's days count from its acknowledgement, which may come at any time. */
  private void passResendWindow(Node node, AtomicReference<Instant> clock) {
    eventually(
        () -> {
          clock.set(clock.get().plus(Duration.ofDays(8)));
          return query(node, "SELECT 1 FROM dispatch").isEmpty();
        });
  }

  @ParameterizedTest(name = "sealed first: {0}")
  @ValueSource(booleans = {false, true})
  void anOriginsErasureReachesItsAudienceAndLeavesTheHistoryWhole(boolean sealed) throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node held = start(builder("held").keepErased());
    Node hub = relayFor(a, b, held);
    SignedMessage secret = sendAmongOthers(a);
    Cursor passed = read(b, 3).get(2).cursor();
    read(held, 3);
    if (sealed) {
      get(a.seal());
      assertState(b, "before", SECRET, "after");
    }

    get(room(a).erase(secret.id()));

    assertThat(holds(a, secret)).isFalse();
    assertFails(
        room(a).append(SECRET.getBytes(UTF_8), SECRET, null), FederationException.Reason.ERASED);
    eventually(() -> !holds(b, secret) && !holds(hub, secret));
    assertThat(get(room(b).withChanges().read(ReadFrom.after(passed), 9)).entries())
        .singleElement()
        .matches(it -> it instanceof ErasedMessage && it.id().equals(secret.id()));
    assertThat(audit(b, a)).isEqualTo("sealed a:3-1+0/0");
    assertValidUnder(a, read(b, 2));
    assertState(held, "before", SECRET, "after");

    get(room(held).forward(ReadFrom.oldest(), List.of("hub")));
    drain(held, "hub");
    assertReads(hub, "before", "after");
  }

  @Test
  void aHolderThatIsRestoredAfterTheResendWindowStillHearsOfAnErasure() throws Exception {
    var now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
    Node a = start(builder("a").clock(now::get));
    Node b = start("b");
    Node other = start("other");
    join(a, b);
    join(a, other);
    SignedMessage secret = say(a, SECRET, "b");
    SignedMessage notForB = say(a, "not for b", "other");
    say(a, "kept", "b");
    read(b, 2);
    Path backup = backUp(b);
    get(room(a).erase(List.of(secret.id(), notForB.id())));
    get(a.seal());
    assertState(b, "kept");
    passResendWindow(a, now);

    Node restored = restore(b, backup);

    assertState(restored, "kept");
    eventually(() -> query(restored, "SELECT 1 FROM want UNION ALL SELECT 1 FROM note").isEmpty());
    assertThat(query(restored, "SELECT 1 FROM erased")).as("only what it was sent").hasSize(1);
  }

  @Test
  void aRelayShowsARestoredMemberTheErasuresThatItHasPassedOn() throws Exception {
    var now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
    Node a = start("a");
    Node b = start("b");
    relayFor(a, b).close();
    Node hub = start(builder("hub").clock(now::get));
    SignedMessage secret = sendAmongOthers(a);
    read(b, 3);
    Path backup = backUp(b);
    get(room(a).erase(secret.id()));
    get(a.seal());
    assertState(b, "before", "after");
    passResendWindow(hub, now);

    assertState(restore(b, backup), "before", "after");
  }

  @Test
  void aMessageThatIsErasedBeforeItIsDeliveredIsNoGap() throws Exception {
    Node a = start("a");
    Node b = start("b");
    a.peers().add("b", url("b"), b.keys().signing());
    list(a, "b");
    SignedMessage secret = sendAmongOthers(a);
    get(a.forward(List.of(secret), List.of("b")));
    get(room(a).erase(secret.id()));
    assertThat(holds(a, secret)).isFalse();
    get(a.seal());

    join(a, b);

    assertState(b, "before", "after");
    assertThat(holds(b, secret)).isFalse();
    assertThat(b.history().troubles()).isEmpty();
  }

  @Test
  void aHolderErasesOnlyItsOwnCopyEvenOneThatIsSetAside() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node c = start("c");
    join(a, b);
    join(b, c);
    list(a, "b");
    SignedMessage secret = sendAmongOthers(a);
    read(b, 3);
    get(room(b).forward(ReadFrom.oldest(), List.of("c")));
    drain(b, "c");

    get(room(c).erase(secret.id()));
    pin(c, a);

    assertThat(holds(c, secret)).isFalse();
    assertReads(c, "before", "after");
    assertReads(b, "before", SECRET, "after");
  }

  @Test
  void anOriginsErasureReachesACopyThatIsSetAside() throws Exception {
    Node a = start("a");
    Node b = start("b");
    a.peers().add("b", url("b"), b.keys().signing());
    list(a, "b");
    SignedMessage secret = sendAmongOthers(a);
    Node carrier = start("carrier");
    join(carrier, b);
    pin(carrier, a);
    get(carrier.forward(List.of(secret), List.of("b")));
    drain(carrier, "b");
    b.peers().remove("carrier");
    assertThat(holds(b, secret)).isTrue();
    get(room(a).erase(secret.id()));

    join(a, b);

    eventually(() -> !holds(b, secret));
    assertReads(b, "before", "after");
  }

  @Test
  void aCopyThatComesAfterTheErasureIsNeitherStoredNorPassedOn() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node c = start("c");
    join(a, b);
    join(b, c);
    pin(c, a);
    list(a, "b");
    SignedMessage secret = sendAmongOthers(a);
    SignedMessage other = read(b, 3).get(0).signed();
    get(room(b).erase(secret.id()));

    get(room(a).forward(ReadFrom.oldest(), List.of("b")));
    drain(a, "b");
    assertThat(holds(b, secret)).isFalse();

    get(b.forward(List.of(other, secret), List.of("c")));
    drain(b, "c");
    assertThat(holds(b, secret)).isFalse();
    assertReads(c, "before");
  }

  @Test
  void aLeafThatTheConversationDoesNotHaveErasesNothing() throws Exception {
    Node a = start("a");
    SignedMessage kept = say(a, "kept");

    assertFails(
        a.conversation("hall").erase(kept.id()), FederationException.Reason.UNKNOWN_MESSAGE);
    assertFails(
        room(a).erase(List.of(kept.id(), MessageId.of("a", new byte[32]))),
        FederationException.Reason.UNKNOWN_MESSAGE);

    assertReads(a, "kept");
  }
}
