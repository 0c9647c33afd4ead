package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.splicesig.gateway.Letters.failure;
import static org.splicesig.gateway.Letters.join;
import static org.splicesig.gateway.Letters.texts;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.trust.Peer;

/** A dials B, and B dials C. Each test has conversations of its own. */
class GatewayClientConversationTest {
  private static final PageRequest FIRST = PageRequest.first();
  private static final PageRequest PATIENT = FIRST.waitUpTo(Duration.ofSeconds(40));
  private static final List<String> TO_B = List.of("b.example");
  private static final List<String> TO_C = List.of("c.example");

  private static Site siteA;
  private static Site siteB;
  private static Site siteC;
  private static GatewayClient a;
  private static GatewayClient b;
  private static GatewayClient c;

  @BeforeAll
  static void start(@TempDir Path dir) throws IOException {
    siteA = site(dir, "a");
    siteB = site(dir, "b");
    siteC = site(dir, "c");
    add(siteC, siteA);
    add(siteC, siteB);
    c = client(siteC.start());
    add(siteB, siteA);
    add(siteB, siteC);
    b = client(siteB.start());
    add(siteA, siteB);
    a = client(siteA.start());
  }

  @AfterAll
  static void stop() {
    List.of(siteA, siteB, siteC).forEach(Site::close);
  }

  @ParameterizedTest
  @ValueSource(strings = {"room-7", "", "a b+c&limit=1;%41#\"é😀\n"})
  void carriesAnyBytesInAnyConversation(String name) {
    List<Message> messages =
        List.of(
            text("\ufeffhé \"😀\"\r\n\0", name),
            text("", name),
            Message.of("\377\0".getBytes(ISO_8859_1), name),
            Message.of(new byte[1 << 20], name));

    List<SignedMessage> sent =
        join(a.sendAll(messages.stream().map(message -> Letter.of(message, TO_B)).toList()));

    assertThat(sent).extracting(SignedMessage::message).isEqualTo(messages);
    sent.forEach(siteA::assertValid);
    List<SignedMessage> read = read(b, name, messages.size());
    assertSame(read, sent);
    assertThat(read).allMatch(signed -> signed.message().bytes().isPresent());
  }

  @Test
  void aLetterIsOneMessageHoweverOftenItIsSent() {
    Message message = text("again", "ids");
    Letter letter = Letter.of(message, List.of());
    assertThat(join(a.send(letter))).isEqualTo(join(a.send(letter)));
    assertThat(join(a.read("ids", FIRST)).items()).hasSize(1);

    join(a.send(Letter.of(message, List.of())));
    join(a.send(Letter.of(message, List.of()).withId("row 1")));
    join(a.send(Letter.of(message, List.of()).withId("row 1")));
    assertThat(join(a.read("ids", FIRST)).items()).hasSize(3);

    Letter other = Letter.of(text("other", "ids"), List.of()).withId("row 1");
    assertThat(failure(a.send(other)).status()).isEqualTo(409);
    GatewayException refusal = failure(a.send(Letter.of(message, TO_C)));
    assertThat(refusal.reason()).contains("not a peer");
    assertThat(refusal).hasMessage("HTTP 400: " + refusal.reason());
  }

  @Test
  void pagesFollowTheirCursors() {
    List<SignedMessage> sent = write("pages", "1", "2", "3");

    Page<Published> one = join(a.read("pages", FIRST.limit(2)));
    Page<Published> two = join(a.read("pages", FIRST.limit(2).after(one.next())));
    Page<Published> end = join(a.read("pages", FIRST.after(two.next())));

    assertSame(Lists.transform(one.items(), Published::signed), sent.subList(0, 2));
    assertSame(Lists.transform(two.items(), Published::signed), sent.subList(2, 3));
    assertThat(end.items()).isEmpty();
    assertThat(failure(b.read("pages", FIRST.after(end.next()))).status()).isEqualTo(410);
    assertThat(failure(a.read("pages", FIRST.after("a b&c"))).status()).isEqualTo(400);
  }

  @Test
  void aReaderCanStartAtTheNewestAndGoOnFromThere() {
    List<SignedMessage> sent = write("newest", "1", "2", "3");
    PageRequest request = PageRequest.last(2);

    Page<Published> page = join(a.read("newest", request));
    List<SignedMessage> later = write("newest", "4", "5", "6");
    Page<Published> rest = join(a.read("newest", request.after(page.next())));

    assertSame(Lists.transform(page.items(), Published::signed), sent.subList(1, 3));
    assertSame(Lists.transform(rest.items(), Published::signed), later);
    assertThat(join(a.conversations(PageRequest.last(1))).items()).containsExactly("newest");
  }

  @Test
  void pagesGoBackwardsToTheStart() {
    List<SignedMessage> sent = write("back", "1", "2", "3", "4", "5");

    Page<Published> newest = join(a.read("back", PageRequest.last(2)));
    Page<Published> middle =
        join(a.read("back", PATIENT.limit(2).before(newest.previous().orElseThrow())));
    Page<Published> oldest = join(a.read("back", FIRST.before(middle.previous().orElseThrow())));

    assertThat(texts(middle.items())).containsExactly("2", "3");
    assertThat(texts(oldest.items())).containsExactly("1");
    assertThat(oldest.previous()).isEmpty();
    Published third = middle.items().get(1);
    assertThat(third.id()).isEqualTo(sent.get(2).id());
    assertThat(third.receivedAt()).isAfter(Instant.EPOCH);
    assertThat(texts(join(a.read("back", FIRST.after(third.cursor()))).items()))
        .containsExactly("4", "5");
  }

  @Test
  void aPrefixIsOneStream() {
    write("under&1", "1");
    write("beside", "2");
    write("under&2", "3");

    Page<Published> page = join(a.readUnder("under&", FIRST));

    assertThat(texts(page.items())).containsExactly("1", "3");
    assertThat(page.items()).allSatisfy(item -> siteA.assertValid(item.signed()));
    assertThat(failure(a.read("under&1", FIRST.after(page.next()))).status()).isEqualTo(400);
  }

  @Test
  void aLetterWithNoAddressGoesToTheMembersAndHasReceipts() {
    assertThat(join(a.members("club")).isListed()).isFalse();
    assertThat(join(a.changeMembers("club", MemberEdit.none().adding(List.of()))).isListed())
        .isTrue();
    SignedMessage early = join(a.send(Letter.of(text("early", "club"))));
    assertThat(join(a.receipts("club", early.id()))).isEmpty();

    MemberList members =
        join(a.changeMembers("club", MemberEdit.none().adding(TO_B).withHistory()));
    SignedMessage late = join(a.send(Letter.of(text("late", "club"))));

    assertThat(members.origins()).isEqualTo(TO_B);
    assertSame(read(b, "club", 2), List.of(early, late));
    assertThat(receipts(late))
        .isEqualTo(Map.of("b.example", new Delivery(Delivery.State.STORED, "")));
    assertThat(failure(a.receipts("club", MessageId.of(siteA.origin, new byte[32]))).status())
        .isEqualTo(404);

    join(b.changeMembers("club", MemberEdit.none().adding(TO_C)));
    Delivery refused = receipts(join(a.send(Letter.of(text("shut out", "club"))))).get("b.example");
    assertThat(refused.state()).isEqualTo(Delivery.State.REFUSED);
    assertThat(refused.reason()).contains("member");
    assertThat(join(a.changeMembers("club", MemberEdit.none().removing(TO_B))).origins()).isEmpty();
  }

  private static Map<String, Delivery> receipts(SignedMessage sent) {
    return join(a.receipts(sent.message().context(), sent.id(), Duration.ofMinutes(1)));
  }

  @Test
  void anEditLeavesWhatItDoesNotName() {
    join(a.changeMembers("hub", MemberEdit.none().adding(TO_B).relaying(true)));
    join(a.changeMembers("hub", MemberEdit.none().sendingVia("b.example")));
    MemberList same = join(a.changeMembers("hub", MemberEdit.none()));
    MemberList direct =
        join(a.changeMembers("hub", MemberEdit.none().sendingDirectly().relaying(false)));

    assertThat(same.isRelay()).isTrue();
    assertThat(same.via()).contains("b.example");
    assertThat(direct.isRelay()).isFalse();
    assertThat(direct.via()).isEmpty();
    assertThat(direct.origins()).isEqualTo(TO_B);
  }

  @Test
  void saysWhomItWritesAs() {
    TokenGrant grant = join(a.self());

    assertThat(grant.origin()).isEqualTo("a.example");
    assertThat(grant.scopes()).contains("send", "manage");
    assertThat(grant.prefix()).isEmpty();
    assertThat(grant.peers()).isEqualTo(TO_B);
  }

  @Test
  void listsTheConversationsWithNews() {
    String now = join(a.conversations(FIRST)).next();
    CompletionStage<Page<String>> waiting = a.conversations(PATIENT.after(now).limit(1));
    write("news 1", "x");
    write("news 2", "x");

    assertThat(join(waiting).items()).containsExactly("news 1");
    assertThat(join(a.conversations(FIRST.after(join(waiting).next()))).items())
        .containsExactly("news 2");
  }

  @Test
  void aWaitMayBeLongerThanTheTimeout() {
    GatewayClient hasty =
        GatewayClient.of(
            siteC.uri(), siteC.token, HttpClient.newHttpClient(), Duration.ofSeconds(2));
    PageRequest slow = FIRST.waitUpTo(Duration.ofMillis(2_500));
    CompletionStage<Page<Published>> woken =
        hasty.read("late", FIRST.waitUpTo(ChronoUnit.FOREVER.getDuration()));

    assertThat(join(hasty.read("silent", slow)).items()).isEmpty();
    join(c.send(Letter.of(text("at last", "late"), List.of())));
    assertThat(join(woken).items()).hasSize(1);
  }

  @Test
  void forwardsOnlyWhatIsValid() {
    SignedMessage real = write("chosen", "real").get(0);
    SignedMessage forged = SignedMessage.of(real.origin(), text("no", "chosen"), real.signature());
    SignedMessage digest =
        SignedMessage.of(real.origin(), real.message().withoutBytes(), real.signature());

    List<Forwarding> results = join(b.forwardAll(List.of(forged, digest, real), TO_C));

    assertThat(results)
        .extracting(Forwarding::verdict)
        .containsExactly("invalid", "malformed", "valid");
    assertThat(results).extracting(Forwarding::isQueued).containsExactly(false, false, true);
    assertThat(results.get(1).reason()).contains("digest");
    assertThat(join(b.forward(real, TO_C)).isQueued()).isTrue();
    assertSame(read(c, "chosen", 1), List.of(real));
  }

  @Test
  void forwardsAHistoryAndThenWhatFollows() {
    write("history", "1", "2");
    read(b, "history", 2);
    ForwardedHistory start = join(b.forwardHistory("history", TO_C));
    write("history", "3");
    List<SignedMessage> all = read(b, "history", 3);
    ForwardedHistory rest = join(b.forwardHistory("history", TO_C, start.next()));

    assertThat(start.results()).extracting(Forwarding::isQueued).containsExactly(true, true);
    assertThat(start.hasMore()).isFalse();
    assertThat(rest.results()).extracting(Forwarding::isQueued).containsExactly(true);
    assertSame(read(c, "history", 3), all);
  }

  @Test
  void saysWhenAMessagesKeyHasBeenRevoked(@TempDir Path dir) throws IOException {
    try (Site siteD = site(dir, "d")) {
      add(siteB, siteD);
      Site.eventually(() -> siteB.status().toString().contains(siteD.origin));
      add(siteD, siteB);
      join(client(siteD.start()).send(Letter.of(text("stolen", "keys"), TO_B)));
      assertThat(join(b.read("keys", PATIENT)).items().get(0).isRevoked()).isFalse();

      siteB.directory.changePeers(peers -> peers.revoking(siteD.origin, Optional.empty()));

      Site.eventually(() -> join(b.read("keys", FIRST)).items().get(0).isRevoked());
      assertThat(join(b.forwardHistory("keys", TO_C)).results())
          .extracting(Forwarding::verdict)
          .containsExactly("revoked");
    }
  }

  @Test
  void refusesWhatItCouldNotSendFaithfully() {
    Message message = text("x", "room");
    assertThatIllegalArgumentException().isThrownBy(() -> Letter.of(message.withoutBytes(), TO_B));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Letter.of(message, TO_B).withId("\ud800"));
    assertThatIllegalArgumentException().isThrownBy(() -> write("\ud800", "x"));
    assertThatIllegalArgumentException().isThrownBy(() -> join(a.read("\ud800", FIRST)));
    assertThatIllegalArgumentException().isThrownBy(() -> join(a.forwardHistory("\ud800", TO_B)));
    assertThatIllegalArgumentException().isThrownBy(() -> FIRST.after(""));
    assertThatIllegalArgumentException().isThrownBy(() -> FIRST.limit(0));
    for (int count : List.of(-1, 10_001)) {
      assertThatIllegalArgumentException().isThrownBy(() -> PageRequest.last(count));
    }
    for (String id : List.of("", "é".repeat(128))) {
      assertThatIllegalArgumentException().isThrownBy(() -> Letter.of(message, TO_B).withId(id));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> FIRST.waitUpTo(Duration.ofNanos(-1)));
  }

  private static Site site(Path dir, String name) throws IOException {
    return new Site(dir.resolve(name), name + ".example", SigningKey.generate(Algorithm.ED25519));
  }

  /** Has a site trust a peer, and dial it if it is running. */
  private static void add(Site site, Site peer) throws IOException {
    String url = peer.isRunning() ? peer.federationUri().toString() : null;
    site.directory.changePeers(
        peers ->
            peers.with(new Peer(peer.origin, url, List.of(), List.of(peer.key.verifyingKey()))));
  }

  private static GatewayClient client(Site site) {
    return GatewayClient.of(site.uri(), site.token);
  }

  private static Message text(String text, String conversation) {
    return Message.of(text.getBytes(UTF_8), conversation);
  }

  /** Sends from A to B. */
  private static List<SignedMessage> write(String conversation, String... texts) {
    List<Letter> letters = new ArrayList<>();
    for (String text : texts) {
      letters.add(Letter.of(text(text, conversation), TO_B));
    }
    return join(a.sendAll(letters));
  }

  private static List<SignedMessage> read(GatewayClient client, String conversation, int count) {
    List<SignedMessage> all = new ArrayList<>();
    for (PageRequest request = PATIENT; all.size() < count; ) {
      Page<Published> page = join(client.read(conversation, request));
      assertThat(page.items()).isNotEmpty().noneMatch(Published::isRevoked);
      page.items().forEach(item -> all.add(item.signed()));
      request = request.after(page.next());
    }
    return all;
  }

  /** A message has many valid signatures, so those are checked and not compared. */
  private static void assertSame(List<SignedMessage> read, List<SignedMessage> written) {
    assertThat(read)
        .allSatisfy(siteA::assertValid)
        .zipSatisfy(written, (got, sent) -> assertThat(hash(got)).isEqualTo(hash(sent)));
  }

  private static byte[] hash(SignedMessage signed) {
    return assertDoesNotThrow(signed::id).leafHash();
  }
}
