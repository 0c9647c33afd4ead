package org.splicesig.federation.internal.send;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignedMessage;
import org.splicesig.federation.model.Draft;

/**
 * The requests that wait to be sent, in turns by client. Each client's stay in order. Not safe for
 * threads.
 *
 * <p>This is self-clocked fair queuing. A request is due when its client, at an equal share, would
 * have got through it, so a short one from a quiet client goes ahead of another's backlog.
 */
final class SendTurns {
  /** A message costs about as much as so many bytes of one. */
  static final int MESSAGE_COST = 512;

  /** One call's drafts, which are taken whole or not at all. */
  record Request(
      String client, List<Draft> drafts, long bytes, CompletableFuture<List<SignedMessage>> reply) {
    long cost() {
      return bytes + (long) MESSAGE_COST * Math.max(1, drafts.size());
    }
  }

  private record Due(long at, Request request) {}

  /** What one client has waiting, or all of them. */
  private static final class Load {
    long messages;
    long bytes;

    void add(Request request, int sign) {
      messages += (long) sign * request.drafts.size();
      bytes += sign * request.bytes;
    }
  }

  /** One client's requests, of which there is at least one. */
  private record Line(Deque<Due> requests, Load load) {}

  private final int maxMessages;
  private final long maxBytes;
  private final Map<String, Line> lines = new HashMap<>();

  /** The first request of each line. */
  private final PriorityQueue<Due> firsts = new PriorityQueue<>(Comparator.comparingLong(Due::at));

  private final Load all = new Load();
  private long now;

  SendTurns(int maxMessages, long maxBytes) {
    this.maxMessages = maxMessages;
    this.maxBytes = maxBytes;
  }

  /** Once the queue is full, clients with under a sixteenth of it have as much room again. */
  boolean hasRoomFor(String client) {
    Line own = lines.get(client);
    if (own == null) {
      // One request may be larger than the whole queue, and must not shut all others out.
      return fullness(all) < 2 || lines.size() == 1;
    }
    return fullness(all) < (fullness(own.load) < 1 / 16.0 ? 2 : 1);
  }

  boolean has(String client) {
    return lines.containsKey(client);
  }

  boolean hasOnly(String client) {
    return lines.size() == 1 && has(client);
  }

  long messages() {
    return all.messages;
  }

  private double fullness(Load load) {
    return Math.max((double) load.messages / maxMessages, (double) load.bytes / maxBytes);
  }

  void add(Request request) {
    Line own =
        lines.computeIfAbsent(request.client, unused -> new Line(new ArrayDeque<>(), new Load()));
    long after = own.requests.isEmpty() ? now : Math.max(own.requests.getLast().at, now);
    var due = new Due(after + request.cost(), request);
    if (own.requests.isEmpty()) {
      firsts.add(due);
    }
    own.requests.add(due);
    own.load.add(request, 1);
    all.add(request, 1);
  }

  /**
   * Takes the requests that are due first, within a cost, and at least one if there is any.
   *
   * @param resting a client to pass over, unless no other has any
   */
  List<Request> take(long cost, @Nullable String resting) {
    Line passed = resting == null || hasOnly(resting) ? null : lines.get(resting);
    if (passed != null) {
      firsts.removeIf(first -> first.request.client.equals(resting));
    }
    List<Request> taken = new ArrayList<>();
    for (long left = cost;
        !firsts.isEmpty() && (taken.isEmpty() || firsts.element().request.cost() <= left); ) {
      Request next = takeFirst();
      left -= next.cost();
      taken.add(next);
    }
    if (passed != null) {
      firsts.add(passed.requests.getFirst());
    }
    return taken;
  }

  private Request takeFirst() {
    Due next = firsts.remove();
    now = Math.max(now, next.at);
    Line own = requireNonNull(lines.get(next.request.client));
    own.requests.remove();
    own.load.add(next.request, -1);
    all.add(next.request, -1);
    if (own.requests.isEmpty()) {
      lines.remove(next.request.client);
    } else {
      firsts.add(own.requests.getFirst());
    }
    return next.request;
  }
}
