package org.splicesig.federation.internal.send;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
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
    long requests;
    long messages;
    long bytes;
    long lastDue;

    void add(Request request, int sign) {
      requests += sign;
      messages += (long) sign * request.drafts.size();
      bytes += sign * request.bytes;
    }
  }

  private final int maxMessages;
  private final long maxBytes;
  private final PriorityQueue<Due> waiting = new PriorityQueue<>(Comparator.comparingLong(Due::at));
  private final Map<String, Load> loads = new HashMap<>();
  private final Load all = new Load();
  private long now;

  SendTurns(int maxMessages, long maxBytes) {
    this.maxMessages = maxMessages;
    this.maxBytes = maxBytes;
  }

  /** Once the queue is full, clients with under a sixteenth of it have as much room again. */
  boolean hasRoomFor(String client) {
    Load own = loads.get(client);
    if (own == null) {
      // One request may be larger than the whole queue, and must not shut all others out.
      return fullness(all) < 2 || loads.size() == 1;
    }
    return fullness(all) < (fullness(own) < 1 / 16.0 ? 2 : 1);
  }

  boolean has(String client) {
    return loads.containsKey(client);
  }

  boolean hasOnly(String client) {
    return loads.size() == 1 && has(client);
  }

  long messages() {
    return all.messages;
  }

  private double fullness(Load load) {
    return Math.max((double) load.messages / maxMessages, (double) load.bytes / maxBytes);
  }

  void add(Request request) {
    Load own = loads.computeIfAbsent(request.client, unused -> new Load());
    own.lastDue = Math.max(own.lastDue, now) + request.cost();
    own.add(request, 1);
    all.add(request, 1);
    waiting.add(new Due(own.lastDue, request));
  }

  /**
   * Takes the requests that are due first, within a cost, and at least one if there is any.
   *
   * @param resting a client to pass over, unless no other has any
   */
  List<Request> take(long cost, @Nullable String resting) {
    boolean passes = resting != null && !hasOnly(resting);
    List<Request> taken = new ArrayList<>();
    List<Due> passed = new ArrayList<>();
    for (long left = cost;
        !waiting.isEmpty() && !(passes && resting != null && hasOnly(resting)); ) {
      Due next = waiting.remove();
      if (passes && next.request.client.equals(resting)) {
        passed.add(next);
        continue;
      }
      if (!taken.isEmpty() && next.request.cost() > left) {
        passed.add(next);
        break;
      }
      now = Math.max(now, next.at);
      left -= next.request.cost();
      taken.add(next.request);
      all.add(next.request, -1);
      Load own = requireNonNull(loads.get(next.request.client));
      own.add(next.request, -1);
      if (own.requests == 0) {
        loads.remove(next.request.client);
      }
    }
    waiting.addAll(passed);
    return taken;
  }
}
