package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writers and readers of one conversation, at an origin's processes and at its peer, each on a
 * thread. A writer repeats a request, ids and all, at any process until it is answered.
 */
final class Chatter extends LoopingClients {
  /** What each message's text ends with. */
  static final String FILLER = "the-filler-of-a-message";

  /** Follows a cursor. */
  static final class Follower {
    final List<Label> read = Collections.synchronizedList(new ArrayList<>());
    private final String conversation;
    String after = "";

    Follower(String conversation) {
      this.conversation = conversation;
    }

    /** Asks for the next page, and returns whether it was told that there is no more. */
    boolean page(Replica at, double waitSeconds) throws Exception {
      Replica.Reply reply =
          at.call(
              "/v1/messages?limit=500&conversation=%s&wait=%s&after=%s"
                  .formatted(conversation, waitSeconds, after),
              "");
      if (reply.mayPass()) {
        Thread.sleep(100);
        return false;
      }
      JsonNode page = reply.json();
      page.required("messages").forEach(it -> read.add(Label.of(it.required("text").asText())));
      after = page.required("next").asText();
      return page.required("messages").isEmpty();
    }
  }

  final String conversation;
  private final List<Replica> origin;
  private final Replica peer;

  /** How many of each writer's messages have been acknowledged. The last writes at the peer. */
  private final AtomicIntegerArray acknowledged;

  /** One for each process, one that goes from process to process, and one for the peer. */
  private final List<Follower> followers = new ArrayList<>();

  Chatter(String conversation, List<Replica> origin, Replica peer, int writers) {
    this.conversation = conversation;
    this.origin = origin;
    this.peer = peer;
    acknowledged = new AtomicIntegerArray(writers + 1);
    for (int i = 0; i < writers; i++) {
      write(i, origin, "b.example");
    }
    write(writers, List.of(peer), "a.example");
    origin.forEach(replica -> follow(List.of(replica)));
    follow(origin);
    follow(List.of(peer));
  }

  private void write(int writer, List<Replica> at, String to) {
    var random = new SplittableRandom(writer);
    repeat(
        () -> {
          int next = acknowledged.get(writer);
          int count = random.nextInt(1, 6);
          String body =
              letters(
                  conversation,
                  to,
                  IntStream.range(next, next + count).mapToObj(i -> new Label(writer, i)).toList());
          Replica.Reply reply = any(at, random).call("/v1/messages", body);
          for (; reply.mayPass(); reply = any(at, random).call("/v1/messages", body)) {
            Thread.sleep(100);
          }
          assertThat(reply.json().required("messages")).hasSize(count);
          acknowledged.set(writer, next + count);
          Thread.sleep(random.nextInt(200));
        });
  }

  static String letters(String conversation, String to, List<Label> labels) {
    String letter =
        "{\"conversation\":\"%s\",\"to\":[\"%s\"],\"id\":\"%1$s %s\",\"text\":\"%<s %s\"}";
    return labels.stream()
        .map(label -> letter.formatted(conversation, to, label, FILLER))
        .collect(Collectors.joining(",", "{\"messages\":[", "]}"));
  }

  private void follow(List<Replica> at) {
    var follower = new Follower(conversation);
    var random = new SplittableRandom(followers.size());
    followers.add(follower);
    repeat(
        () -> {
          follower.page(any(at, random), 0.5);
          Thread.sleep(100);
        });
  }

  private static Replica any(List<Replica> replicas, SplittableRandom random) {
    return replicas.get(random.nextInt(replicas.size()));
  }

  /** Waits until a message that is yet to be sent has crossed each way. */
  void awaitFlow() throws Exception {
    int last = acknowledged.length() - 1;
    var theirs = new Label(last, acknowledged.get(last) + 6);
    awaitFlowToPeer();
    until(() -> followers.get(origin.size()).read.contains(theirs));
  }

  void awaitFlowToPeer() throws Exception {
    var ours = new Label(0, acknowledged.get(0) + 6);
    until(() -> Iterables.getLast(followers).read.contains(ours));
  }

  int acknowledged() {
    return IntStream.range(0, acknowledged.length()).map(acknowledged::get).sum();
  }

  /**
   * Stops the clients. Every reader must then get what was acknowledged and nothing else, once each
   * and in each writer's order. All of the origin's see one order, and the peer sees it too.
   */
  void assertReadOnceInOrder() throws Exception {
    stop();
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      Replica at = i == followers.size() - 1 ? peer : origin.get(i % origin.size());
      Served.until(() -> follower.page(at, 0) && follower.read.size() >= acknowledged());
      Map<Integer, Integer> next = new HashMap<>();
      for (Label label : follower.read) {
        assertThat(label.number())
            .as("reader %s, writer %s", i, label.writer())
            .isEqualTo(next.merge(label.writer(), 1, Integer::sum) - 1);
      }
      assertThat(follower.read.size()).as("messages at reader %s", i).isEqualTo(acknowledged());
    }
    List<Label> first = followers.get(0).read;
    for (Follower follower : followers.subList(1, origin.size() + 1)) {
      assertThat(follower.read.equals(first)).as("one order at every process").isTrue();
    }
    assertThat(ours(Iterables.getLast(followers).read).equals(ours(first)))
        .as("that order at the peer")
        .isTrue();
  }

  private List<Label> ours(List<Label> read) {
    return read.stream().filter(label -> label.writer() < acknowledged.length() - 1).toList();
  }
}
