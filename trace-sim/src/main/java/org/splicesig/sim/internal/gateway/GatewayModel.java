package org.splicesig.sim.internal.gateway;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SpliceHint;
import org.splicesig.sim.internal.model.Post;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.model.Upcoming;
import org.splicesig.sim.internal.run.QueueTimings;
import org.splicesig.sim.internal.run.ServerSetup;
import org.splicesig.sim.internal.run.WaitRecorder;

/**
 * A gateway with default settings that sends a trace to one peer, on the virtual clock.
 *
 * <p>It takes all that is waiting, signs it, stores it, and repeats. Unlike in the library's queue,
 * a batch is closed before it waits for the key's turn, so a message may wait for two turns.
 */
public final class GatewayModel {
  /** A request and a synced write, as an idle gateway has them in docs/gateway.md. */
  public static final long REQUEST_NANOS = 2_000_000;

  /** The length that each conversation's name is taken to have. */
  public static final int NAME_BYTES = 16;

  static final String ORIGIN = "a.example";
  static final String PEER = "b.example";

  /** The gateway's own reckoning: a message costs as much to store as so many of its bytes. */
  private static final int MESSAGE_COST = 512;

  private static final int NANOS_PER_COST = 40;
  private static final long BATCH_COST = 16 << 20;
  private static final int FRAME_MESSAGES = 4096;

  /** The store keeps a batch's messages of one conversation in runs of at most so many. */
  private static final int RUN_MESSAGES = 256;

  private static final List<SpliceHint> TO_PEER = List.of(SpliceHint.of(PEER));

  private final ConversationNames names = new ConversationNames("", 0);
  private final LinkBytes link = new LinkBytes();
  private final StoreBytes store;
  private final ModelKey key;
  private final SealRounds seals;
  private final WaitRecorder waits;

  private GatewayModel(ServerSetup setup, long durationNanos) {
    int rootBytes = setup.costs().rootSignatureBytes();
    store = new StoreBytes(rootBytes);
    key = new ModelKey(setup);
    seals = new SealRounds(key, link, store, rootBytes);
    // However light the load, a message may wait for the batch before it, a round, and its own.
    waits = new WaitRecorder(durationNanos, WaitRecorder.PATIENCE + 3 * setup.keyTurnNanos());
  }

  /** Plays what the observed server signs. */
  public static GatewayEstimate play(ServerSetup setup, Traffic traffic, DoubleConsumer progress) {
    var model = new GatewayModel(setup, traffic.durationNanos());
    var posts = new Upcoming<Post>(traffic.outgoing(), Post::time);
    long now = 0;
    while (posts.time() != Upcoming.NEVER) {
      progress.accept((double) posts.time() / traffic.durationNanos());
      now = model.send(posts, Math.max(now, posts.time()));
    }
    return model.finish(now);
  }

  /** Sends what is waiting at a time, and returns when that is on the disk. */
  private long send(Upcoming<Post> posts, long now) {
    seals.runUntil(now);
    List<Post> taken = new ArrayList<>();
    // The gateway signs each conversation's messages side by side.
    ListMultimap<String, Message> grouped =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    long cost = 0;
    while (posts.time() <= now && cost < BATCH_COST) {
      Post post = posts.take();
      taken.add(post);
      Message message = names.message(post);
      grouped.put(message.context(), message);
      cost += MESSAGE_COST + post.bytes();
    }
    List<Outgoing> batch = new ArrayList<>();
    grouped
        .values()
        .forEach(
            message -> batch.add(new Outgoing(message, batch.isEmpty() ? TO_PEER : List.of())));
    List<Bundle> bundles = key.sign(batch, now).bundles();
    long stored = key.answeredAt() + REQUEST_NANOS + cost * NANOS_PER_COST;
    for (Bundle bundle : bundles) {
      transmit(bundle, stored);
      keep(bundle, stored);
    }
    for (Post post : taken) {
      waits.done(post.time(), stored);
      waits.timed(post.time(), stored);
    }
    return stored;
  }

  private void transmit(Bundle bundle, long time) {
    List<Integer> all = IntStream.range(0, bundle.messages().size()).boxed().toList();
    for (List<Integer> frame : Lists.partition(all, FRAME_MESSAGES)) {
      link.bundle(part(bundle, frame), time);
    }
  }

  private void keep(Bundle bundle, long time) {
    List<Message> messages = bundle.messages();
    Map<String, List<Integer>> conversations = new LinkedHashMap<>();
    for (int i = 0; i < messages.size(); i++) {
      conversations.computeIfAbsent(messages.get(i).context(), name -> new ArrayList<>()).add(i);
    }
    boolean keepsRoot = false;
    for (Map.Entry<String, List<Integer>> conversation : conversations.entrySet()) {
      seals.stored(conversation.getKey(), conversation.getValue().size(), time);
      for (List<Integer> run : Lists.partition(conversation.getValue(), RUN_MESSAGES)) {
        keepsRoot |=
            store.run(
                Lists.transform(run, messages::get),
                part(bundle, run).signatureLength(),
                messages.size());
      }
    }
    if (keepsRoot) {
      store.root();
    }
  }

  private static Bundle part(Bundle bundle, List<Integer> indexes) {
    return indexes.size() == bundle.messages().size()
        ? bundle
        : Cutter.ofWellFormed(bundle).bundle(indexes.stream().mapToInt(i -> i).toArray());
  }

  private GatewayEstimate finish(long now) {
    seals.finish(now);
    QueueTimings timings = waits.close();
    return new GatewayEstimate(
        key.rootSignatures(),
        seals.rounds(),
        key.checks(),
        link.total(),
        store.total(),
        timings.overloaded(),
        timings.latencyMs());
  }

  static int length(Message message) {
    return message.buffer().orElseThrow().remaining();
  }
}
