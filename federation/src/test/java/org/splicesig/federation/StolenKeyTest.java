package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.transport.TimestampAuthority;
import org.splicesig.history.Audit;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class StolenKeyTest extends WithSeals {
  /** Signs as a thief would, and has a peer of the victim's carry the message in. */
  private void forge(String text, Node carrier, String to) {
    try (SignQueue thief = SimpleSigner.builder("a", keys.get("a")).start()) {
      SignedMessage forged = get(thief.submit(Message.of(text.getBytes(UTF_8), "room")));
      assertThat(get(carrier.forward(List.of(forged), List.of(to)))).allMatch(Verdict::isValid);
      drain(carrier, to);
    }
  }

  private Node carrierTo(Node holder, Node victim) throws IOException {
    Node carrier = start("carrier");
    join(carrier, holder);
    pin(carrier, victim);
    return carrier;
  }

  private static void replaceKey(Node node, Algorithm algorithm, Node... holders) {
    KeyId old = node.keys().signing().id();
    node.keys().rotate(SigningKey.generate(algorithm));
    Stream.of(holders).forEach(it -> pin(it, node));
    node.keys().revoke(old);
  }

  @Test
  void genuineMessagesAreValidAgainInTheirPlacesAndAThiefsStayRevoked() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    Node carrier = carrierTo(b, a);
    list(a, "b");
    tell(a, 0, 300);
    get(a.seal());
    tell(a, 300, 380);
    read(b, 380);
    forge("forged", carrier, "b");
    List<Cursor> places = Lists.transform(read(b, 381), PublishedMessage::cursor);

    replaceKey(a, Algorithm.ML_DSA_65, b);

    assertState(b, ImmutableList.<String>builder().addAll(numbers(0, 380)).add("forged!").build());
    assertThat(read(b, 381)).map(PublishedMessage::cursor).isEqualTo(places);
    assertValidUnder(a, read(b, 381).subList(0, 380));
    assertState(a, numbers(0, 380));
    assertThat(audit(b, a)).isEqualTo("sealed a:380-0+0/0");
    assertThat(b.history().troubles()).isEmpty();
  }

  @Test
  void aReaderOfChangesHearsOfARevocationAndOfTheReturn() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    say(a, "1", "b");
    List<Boolean> revoked = new CopyOnWriteArrayList<>();
    Cursor passed = read(b, 1).get(0).cursor();
    var unused =
        room(b)
            .withChanges()
            .subscribe(ReadFrom.after(passed), message -> revoked.add(message.revoked()));

    b.peers().revoke("a");
    eventually(() -> revoked.size() == 1);
    replaceKey(a, Algorithm.ED25519, b);

    eventually(() -> revoked.size() == 2);
    assertThat(revoked).containsExactly(true, false);
    assertReads(b, "1");
  }

  @Test
  void aRetiredKeyPublishesNothingNewOnceALaterOneHasSealed() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    Node carrier = carrierTo(b, a);
    say(a, "genuine", "b");
    a.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    assertState(b, "genuine");

    forge("backdated", carrier, "b");

    assertState(b, "genuine");
    assertThat(backlog(b, "carrier").setAside()).isOne();
  }

  @Test
  void nothingIsLostOrRepeatedThroughARelayWhateverIsInFlight() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node hub = relayFor(a, b);
    tell(a, 0, 100);
    drain(a, "hub");
    CompletableFuture<Void> more =
        CompletableFuture.runAsync(() -> IntStream.range(100, 200).forEach(i -> tell(a, "" + i)));

    replaceKey(a, Algorithm.ED25519, hub, b);
    more.join();
    get(a.seal());

    eventually(() -> read(b, 0).stream().filter(it -> it.sealed() && !it.revoked()).count() == 200);
    assertThat(read(b, 200))
        .map(WithNodes::text)
        .containsExactlyInAnyOrderElementsOf(numbers(0, 200));
    assertThat(audit(b, a)).isEqualTo("sealed a:200-0+0/0");
  }

  @Test
  void theOldKeysLastSealIsKeptThoughItsTimestampHasNotComeYet() throws Exception {
    Node a = start("a");
    TimestampAuthority down =
        request -> {
          throw new IOException("it is down");
        };
    Node b = start(builder("b").timestamps(down));
    join(a, b);
    say(a, "1", "b");
    get(a.seal());
    assertState(b, "1");
    VerifyingKey old = a.keys().signing();
    a.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    eventually(() -> read(b, 1).get(0).signed().inspect().keyId().equals(a.keys().signing().id()));

    var archive = new ByteArrayOutputStream();
    get(get(room(b).archive(CompletableFuture.completedFuture(true), old.id())).writeTo(archive));

    var audit = new Audit();
    audit.trust("a", old);
    audit.trust("b", b.keys().signing());
    assertThat(audit.check(new ByteArrayInputStream(archive.toByteArray())).verdict())
        .isEqualTo("sealed");
  }

  @Test
  void aMemberWhoWasRemovedGetsNewSealsOfWhatItHolds() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    list(a, "b");
    tell(a, "1");
    read(b, 1);
    get(room(a).remove("b"));
    tell(a, 0, 600);

    replaceKey(a, Algorithm.ED25519, b);

    eventually(() -> read(b, 1).get(0).sealed());
    assertValidUnder(a, read(b, 1));
    assertThat(audit(b, a))
        .as("only the block that it has a part of")
        .isEqualTo("sealed a:256-255+0/0");
  }
}
