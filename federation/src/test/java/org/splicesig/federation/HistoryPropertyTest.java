package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.PublishedMessage;

/**
 * Two members and their relay do things at random. Whatever they were, each ends up with every
 * message that is not erased, once, sealed, and valid under its origin's last key.
 *
 * <p>A seed fixes the steps, and not how far the links get between them. {@code -Dseeds=100} runs
 * more.
 */
@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
@Tag("slow")
class HistoryPropertyTest extends WithSeals {
  private static final List<String> ORIGINS = List.of("a", "b", "hub");
  private static final int STEPS = 40;

  /** What one origin has done. */
  private static final class Past {
    final List<SignedMessage> kept = new ArrayList<>();
    final List<String> erased = new ArrayList<>();
    final List<KeyId> retired = new ArrayList<>();

    boolean hasRevoked;

    int sent() {
      return kept.size() + erased.size();
    }
  }

  private final Map<String, Node> nodes = new TreeMap<>();
  private final Map<String, Past> pasts = new HashMap<>();
  private final List<String> steps = new ArrayList<>();

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 4));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void everyHolderEndsWithTheWholeHistory(long seed) throws Exception {
    nodes.put("a", start("a"));
    nodes.put("b", start("b"));
    nodes.put("hub", relayFor(node("a"), node("b")));
    var random = new Random(seed);
    for (String origin : ORIGINS) {
      send(origin, 1);
    }
    for (int i = 0; i < STEPS; i++) {
      String origin = ORIGINS.get(random.nextInt(ORIGINS.size()));
      steps.add(origin + " " + step(origin, random));
    }
    for (Node node : nodes.values()) {
      network.reconnect(url(node.origin()));
      get(node.seal());
    }

    for (Node holder : nodes.values()) {
      await(holder.origin() + " after " + steps)
          .pollInterval(Duration.ofMillis(100))
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertWhole(holder));
    }
  }

  private Node node(String origin) {
    return nodes.get(origin);
  }

  private Past past(String origin) {
    return pasts.computeIfAbsent(origin, unused -> new Past());
  }

  /** Takes one step, and returns what it was. */
  private String step(String origin, Random random) throws IOException {
    Node node = node(origin);
    Past past = past(origin);
    switch (random.nextInt(16)) {
      case 0, 1 -> {
        get(node.seal());
        return "seals";
      }
      case 2, 3 -> {
        past.retired.add(node.keys().signing().id());
        keys.put(origin, SigningKey.generate(Algorithm.ED25519));
        node.keys().rotate(keys.get(origin));
        return "rotates";
      }
      case 4, 5 -> {
        if (past.retired.isEmpty()) {
          return "waits";
        }
        nodes.values().stream().filter(it -> !it.equals(node)).forEach(it -> pin(it, node));
        node.keys().revoke(past.retired.remove(random.nextInt(past.retired.size())));
        past.hasRevoked = true;
        return "revokes";
      }
      case 6 -> {
        if (past.kept.size() == 1) {
          return "waits";
        }
        SignedMessage message = past.kept.remove(random.nextInt(past.kept.size()));
        get(room(node).erase(message.id()));
        past.erased.add(textOf(message));
        return "erases " + textOf(message);
      }
      case 7 -> {
        network.disconnect(url(origin));
        return "is cut off";
      }
      case 8, 9 -> {
        ORIGINS.forEach(each -> network.reconnect(url(each)));
        awaitLink(node("hub"), origin.equals("hub") ? "a" : origin);
        return "is back";
      }
      case 10 -> {
        node.close(Duration.ZERO);
        nodes.put(origin, start(origin));
        return "restarts";
      }
      case 11 -> {
        return "reads" + (read(node, 0).isEmpty() ? " nothing" : "");
      }
      default -> {
        int count = List.of(1, 1, 3, 40, 256 - past.sent() % 256, 300).get(random.nextInt(6));
        send(origin, count);
        return "sends " + count;
      }
    }
  }

  private void send(String origin, int count) {
    Past past = past(origin);
    List<Draft> drafts =
        IntStream.range(past.sent(), past.sent() + count)
            .mapToObj(i -> "<message %s of %s>".formatted(i, origin))
            .map(text -> Draft.of(Message.of(text.getBytes(UTF_8), "room")))
            .toList();
    past.kept.addAll(get(node(origin).send(drafts)));
  }

  private static String textOf(SignedMessage message) {
    return new String(message.message().bytes().orElseThrow(), UTF_8);
  }

  private void assertWhole(Node holder) throws IOException {
    List<PublishedMessage> all = read(holder, 0);
    for (String origin : ORIGINS) {
      List<PublishedMessage> messages =
          all.stream().filter(it -> it.id().origin().equals(origin)).toList();
      assertThat(messages.size()).as("messages of " + origin).isEqualTo(past(origin).kept.size());
      List<String> read =
          new ArrayList<>(
              Lists.transform(
                  messages, it -> text(it) + (it.revoked() ? "!" : it.sealed() ? "" : "?")));
      List<String> sent =
          new ArrayList<>(Lists.transform(past(origin).kept, HistoryPropertyTest::textOf));
      if (past(origin).hasRevoked) {
        // What was in flight then is published when a seal holds it, behind later messages.
        Collections.sort(read);
        Collections.sort(sent);
      }
      assertThat(
              IntStream.range(0, sent.size())
                  .filter(i -> !read.get(i).equals(sent.get(i)))
                  .limit(3)
                  .mapToObj(read::get))
          .as("the first that are out of place, revoked or unsealed")
          .isEmpty();
      assertValidUnder(node(origin), messages);
    }
    assertThat(holder.history().troubles()).isEmpty();
    assertThat(audit(holder, nodes.values().toArray(Node[]::new)))
        .isEqualTo(
            ORIGINS.stream()
                .map(it -> " %s:%s-%s+0/0".formatted(it, past(it).sent(), past(it).erased.size()))
                .collect(Collectors.joining("", "sealed", "")));
    String file = stores.text(holder.origin());
    assertThat(pasts.values()).flatMap(it -> it.erased).noneMatch(it -> file.contains((String) it));
  }
}
