package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.federation.model.FederationException.Reason.WRONG_CURSOR;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedBundle;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class PagingTest extends WithNodes {
  private static final List<String> NAMES = List.of("doc/1", "doc/2", "doc", "hall");

  private static Draft draft(String conversation, String text, String... to) {
    return new Draft(Message.of(text.getBytes(UTF_8), conversation), List.of(to), null);
  }

  private static List<PublishedMessage> all(MessageStream stream, int limit) {
    List<PublishedMessage> all = new ArrayList<>();
    for (Excerpt page = get(stream.read(ReadFrom.oldest(), limit));
        !page.isEmpty();
        page = get(stream.read(ReadFrom.after(page.next()), limit))) {
      assertThat(Iterables.size(page)).isLessThanOrEqualTo(limit);
      page.forEach(all::add);
    }
    return all;
  }

  private static List<PublishedMessage> allBackwards(MessageStream stream, int limit) {
    List<PublishedMessage> all = new ArrayList<>();
    Excerpt page = get(stream.read(ReadFrom.last(limit), limit));
    all.addAll(0, ImmutableList.copyOf(page));
    while (page.previous().isPresent()) {
      page = get(stream.before(page.previous().get(), limit));
      assertThat(Iterables.size(page)).isBetween(1, limit);
      all.addAll(0, ImmutableList.copyOf(page));
    }
    return all;
  }

  /** With filler, a prefix is searched conversation by conversation and not read through. */
  @ParameterizedTest(name = "filler: {0}")
  @ValueSource(ints = {0, 17_000})
  void everyStreamGivesTheSameMessagesEitherWayAtAnyPageSize(int filler) throws Exception {
    Node a = start("a");
    var random = new Random(filler);
    ListMultimap<String, String> sent = ArrayListMultimap.create();
    for (int batch = 0; batch < 12; batch++) {
      List<Draft> drafts = new ArrayList<>();
      for (int i = random.nextInt(20); i >= 0; i--) {
        String name = NAMES.get(random.nextInt(NAMES.size()));
        drafts.add(draft(name, "" + sent.size()));
        sent.put(name, "" + sent.size());
      }
      get(a.send(drafts));
      get(a.send(Collections.nCopies(batch == 6 ? filler : 0, draft("filler", ""))));
    }

    for (int limit : new int[] {1, 7, 1000}) {
      for (String name : NAMES) {
        assertThat(all(a.conversation(name), limit)).map(WithNodes::text).isEqualTo(sent.get(name));
        assertThat(allBackwards(a.conversation(name), limit))
            .map(WithNodes::text)
            .isEqualTo(sent.get(name));
      }
      List<PublishedMessage> docs = all(a.messagesUnder("doc/"), limit);
      assertThat(allBackwards(a.messagesUnder("doc/"), limit)).isEqualTo(docs);
      assertThat(
              Multimaps.transformValues(
                      Multimaps.index(docs, it -> it.signed().message().context()), WithNodes::text)
                  .asMap())
          .isEqualTo(Map.of("doc/1", sent.get("doc/1"), "doc/2", sent.get("doc/2")));
    }
    assertThat(all(a.messagesUnder(""), 5000)).hasSize(sent.size() + filler);
  }

  @Test
  void aLargePageBackwardsKeepsItsNewestAndLeavesNoHole() throws Exception {
    Node a = start("a");
    for (int i = 0; i < 12; i++) {
      say(a, i + "x".repeat(1 << 20));
    }
    List<PublishedMessage> all = read(a, 12);

    Excerpt page = get(a.conversation("room").before(all.get(11).cursor(), 100));

    assertThat(ImmutableList.copyOf(page).equals(all.subList(7, 11))).isTrue();
    assertThat(page.previous()).contains(all.get(7).cursor());
  }

  @Test
  void aPrefixFollowsWhatPeersSendToItsConversations() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    List<String> seen = new CopyOnWriteArrayList<>();
    var unused =
        b.messagesUnder("doc/").subscribe(ReadFrom.oldest(), message -> seen.add(text(message)));

    for (String name : List.of("doc/1", "hall", "doc/2")) {
      get(a.send(List.of(draft(name, name, "b"))));
    }

    eventually(() -> seen.size() == 2);
    assertThat(seen).containsExactly("doc/1", "doc/2");
  }

  @Test
  void aQuietPrefixIsStillFollowedAfterOtherConversationsHaveExpired() throws Exception {
    var now = new AtomicReference<>(Instant.EPOCH);
    Node a = start(builder("a").retain(Duration.ofDays(1)).clock(now::get));
    MessageStream docs = a.messagesUnder("doc/");
    ReadFrom from = ReadFrom.after(get(docs.read(ReadFrom.oldest(), 1)).next());
    var giveUp = new CompletableFuture<>();
    var waiting = docs.read(from, 1, giveUp);
    eventually(() -> giveUp.getNumberOfDependents() > 0); // It has had its first look, and waits.

    say(a, "elsewhere");
    now.set(Instant.EPOCH.plus(Duration.ofDays(2)));
    eventually(() -> read(a, 0).isEmpty());
    get(a.send(List.of(draft("doc/1", "news"))));

    assertThat(get(waiting)).map(WithNodes::text).containsExactly("news");
  }

  @Test
  void aCursorServesOnlyItsOwnStreamUnlessItHasNone() throws Exception {
    Node a = start("a");
    say(a, "1");
    say(a, "2");
    Cursor cursor = read(a, 2).get(0).cursor();
    ReadFrom after = ReadFrom.after(Cursor.parse(cursor.toString()).orElseThrow());

    assertFails(a.conversation("hall").read(after, 1), WRONG_CURSOR);
    assertFails(a.messagesUnder("room").before(cursor, 1), WRONG_CURSOR);
    assertFails(a.conversations("", after, 1, CompletableFuture.completedFuture(0)), WRONG_CURSOR);
    Cursor plain = Cursor.parse(cursor.toString().replaceFirst("-[^-]*$", "")).orElseThrow();
    assertThat(get(a.conversation("room").read(ReadFrom.after(plain), 9)))
        .map(WithNodes::text)
        .containsExactly("2");
  }

  @Test
  void aPagesBundlesHoldItsMessagesAndAreValid() throws Exception {
    Node a = start("a");
    get(a.send(IntStream.range(0, 600).mapToObj(i -> draft("room", "" + i)).toList()));
    Excerpt page = get(a.conversation("room").read(ReadFrom.last(500), 400));
    Verifier verifier = Verifier.of(TrustedKeys.of("a", a.keys().signing()));

    List<PublishedMessage> cut = new ArrayList<>();
    for (PublishedBundle each : page.bundles()) {
      assertThat(verifier.verify(each.bundle()).isValid()).isTrue();
      List<SignedMessage> messages = each.bundle().split();
      for (int i = 0; i < messages.size(); i++) {
        assertThat(messages.get(i).id()).isEqualTo(each.ids().get(i));
        cut.add(
            new PublishedMessage(
                messages.get(i),
                each.ids().get(i),
                each.cursors().get(i),
                each.receivedAt(),
                false,
                false));
      }
    }

    assertThat(cut).hasSize(400).isEqualTo(ImmutableList.copyOf(page));
  }
}
