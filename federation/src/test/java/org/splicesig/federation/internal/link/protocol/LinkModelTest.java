package org.splicesig.federation.internal.link.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Frames;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;
import org.splicesig.federation.internal.wire.Resumption;

/**
 * Drives both ends from a seed, with no thread, socket or database: frames are delayed, lines
 * break, writes are lost or misreported, and either side goes back to a backup.
 */
class LinkModelTest {
  private static final Map<String, SigningKey> KEYS =
      Map.of(
          "a", SigningKey.generate(Algorithm.ED25519), "b", SigningKey.generate(Algorithm.ED25519));

  private static final class DiskFailure extends RuntimeException {}

  private record Keys(String origin, Random random) implements Credentials {
    @Override
    public ByteString nonce() {
      byte[] nonce = new byte[32];
      random.nextBytes(nonce);
      return ByteString.copyFrom(nonce);
    }

    @Override
    public ByteString sign(Message message) {
      SignQueue queue = SimpleSigner.builder(origin, KEYS.get(origin)).manual();
      var signed = queue.submit(message).toCompletableFuture();
      queue.close();
      return ByteString.copyFrom(signed.join().signature());
    }

    @Override
    public Frame.Keys document(String of) {
      return new Frame.Keys(of, List.of(), List.of());
    }

    @Override
    public void learn(Frame.Keys document) {
      assertThat(document).isEqualTo(document(origin.equals("a") ? "b" : "a"));
    }

    @Override
    public List<KeyId> verifying(String of) {
      return List.of(KEYS.get(of).verifyingKey().id());
    }

    @Override
    public Verdict verify(SignedMessage signed) {
      return Verifier.of(TrustedKeys.of(signed.origin(), KEYS.get(signed.origin()).verifyingKey()))
          .verify(signed);
    }

    @Override
    public void requireCurrent(String of, KeyId key) {
      assertThat(key).isEqualTo(KEYS.get(of).verifyingKey().id());
    }
  }

  private static final class Pipe implements FrameSink {
    final Deque<ByteString> frames = new ArrayDeque<>();

    @Override
    public void send(Frame frame) {
      frames.add(Frames.encode(frame));
    }

    @Override
    public boolean hasRoom() {
      return frames.size() < 5;
    }

    void deliver(LinkEnd to) throws Exception {
      if (!frames.isEmpty() && to.wantsFrames()) {
        to.receive(Frames.decode(frames.remove()));
      }
    }
  }

  private record SenderDisk(
      ImmutableList<PeerOutbox.Batch> frames, long dropped, long acknowledged, ByteString lastId) {
    static final SenderDisk WIPED = new SenderDisk(ImmutableList.of(), 0, 0, ByteString.EMPTY);

    long head() {
      return dropped + frames.size();
    }
  }

  private record ReceiverDisk(ImmutableList<Integer> stored, ByteString lastId) {}

  private static final class World implements PeerOutbox, PeerInbox, PeerInbox.Admission {
    final Random random;
    final boolean restoresSender;
    final boolean restoresReceiver;
    final boolean trims;
    final List<Integer> sent = new ArrayList<>();
    SenderDisk sender = SenderDisk.WIPED;
    SenderDisk senderBackup = sender;
    ReceiverDisk receiver = new ReceiverDisk(ImmutableList.of(), ByteString.EMPTY);
    ReceiverDisk receiverBackup = receiver;
    final boolean itemizes;
    final Set<Integer> refused = new HashSet<>();
    boolean faulty = true;
    boolean gapSeen;
    boolean receiverWants;
    int issued;
    Pipe out;
    Pipe back;
    LinkEnd sending;
    LinkEnd receiving;

    World(int seed) {
      random = new Random(seed);
      restoresSender = seed % 3 == 1;
      restoresReceiver = seed % 3 == 2;
      trims = seed % 2 == 0;
      itemizes = seed % 5 < 2;
      connect();
    }

    void connect() {
      out = new Pipe();
      back = new Pipe();
      sending = new SendingEnd(new Keys("a", random), "b", this, out);
      receiving = new ReceivingEnd(new Keys("b", random), this, back);
    }

    void write(Runnable change) {
      int luck = faulty ? random.nextInt(40) : 9;
      if (luck != 0) {
        change.run();
      }
      if (luck <= 1) {
        throw new DiskFailure();
      }
    }

    @Override
    public List<String> forwarded() {
      return List.of();
    }

    @Override
    public boolean recognises(ByteString lastId) {
      return lastId.equals(sender.lastId);
    }

    @Override
    public Reply answer(Frame.Want want) {
      return new Reply(new Frame.Answer(List.of(), List.of(), 0), Set.of());
    }

    @Override
    public Optional<Frame.Want> nextWant() {
      return Optional.of(Frame.Want.of(Frame.Want.Kind.HEADS, "", "", "", 0))
          .filter(want -> receiverWants);
    }

    @Override
    public void store(Frame.Want want, Frame.Answer answer) {
      write(() -> receiverWants = false);
    }

    @Override
    public void recheck() {
      write(() -> receiverWants = true);
    }

    @Override
    public Resumption resume(Frame.Proof proof) {
      ByteString named = proof.lastId();
      assertThat(proof.trusted()).containsExactly(KEYS.get("a").verifyingKey().id());
      boolean kept = sender.frames.stream().anyMatch(frame -> frame.frame().id().equals(named));
      OutboxPlace acknowledged = OutboxPlace.after(sender.acknowledged);
      Resumption resumption =
          named.equals(sender.lastId)
              ? new Resumption(acknowledged, false)
              : Resumption.of(
                  BatchId.parse(named).map(BatchId::end).orElse(OutboxPlace.START),
                  kept,
                  acknowledged,
                  OutboxPlace.after(sender.dropped));
      gapSeen |= resumption.gap();
      write(
          () ->
              sender =
                  new SenderDisk(
                      sender.frames, sender.dropped, resumption.after().through(), named));
      return resumption;
    }

    @Override
    public Page after(OutboxPlace place, boolean singly) {
      List<Batch> next =
          sender.frames.stream()
              .filter(frame -> frame.end().compareTo(place) > 0)
              .limit(singly ? 1 : 3)
              .toList();
      return new Page(next, next.isEmpty() ? place : Iterables.getLast(next).end());
    }

    @Override
    public void acknowledge(OutboxPlace place, ByteString lastId, List<RefusedRuns> refusals) {
      sender.frames.stream()
          .filter(frame -> frame.end().compareTo(place) <= 0 && !gapSeen)
          .forEach(
              frame ->
                  assertThat(receiver.stored)
                      .as("acknowledged")
                      .contains(number(frame.frame().bundle())));
      write(
          () -> {
            sender = new SenderDisk(sender.frames, sender.dropped, place.through(), lastId);
            refusals.forEach(refusal -> refused.add((int) refusal.first()));
          });
    }

    @Override
    public void refused(long messages, String reason) {
      assertThat(reason).isEqualTo("unwanted");
    }

    static boolean isUnwanted(int number) {
      return number % 7 < 2;
    }

    @Override
    public PeerInbox admit(String origin) {
      return this;
    }

    @Override
    public void unproven(String origin, String cause) {
      throw new AssertionError(cause);
    }

    @Override
    public ByteString open(boolean knowsSeals) {
      return receiver.lastId;
    }

    @Override
    public boolean hasRoom() {
      return random.nextInt(3) > 0;
    }

    @Override
    public Frame.Ack store(Queue<Frame.Batch> waiting) {
      List<Frame.Batch> batches = List.copyOf(waiting);
      waiting.clear();
      var all = ImmutableList.<Integer>builder().addAll(receiver.stored);
      batches.forEach(batch -> all.add(number(batch.bundle())));
      write(() -> receiver = new ReceiverDisk(all.build(), Iterables.getLast(batches).id()));
      List<Frame.Refusal> refusals =
          batches.stream()
              .filter(batch -> isUnwanted(number(batch.bundle())))
              .map(batch -> new Frame.Refusal(batch.id(), "unwanted", List.of()))
              .toList();
      return new Frame.Ack(
          receiver.lastId, refusals.size(), "unwanted", itemizes ? refusals : null);
    }

    @Override
    public void refuseKeys(String reason) {
      throw new AssertionError(reason);
    }

    @Override
    public void gap() {
      assertThat(gapSeen).isTrue();
    }

    static int number(ByteString bundle) {
      return Integer.parseInt(bundle.toStringUtf8());
    }

    void work() throws Exception {
      try {
        switch (random.nextInt(4)) {
          case 0 -> sending.step();
          case 1 -> receiving.step();
          case 2 -> out.deliver(receiving);
          default -> back.deliver(sending);
        }
      } catch (DiskFailure e) {
        connect();
      }
    }

    void happen() {
      int event = random.nextInt(200);
      if (event < 30) {
        var id = new BatchId(OutboxPlace.after(sender.head() + 1), random.nextLong());
        issued++;
        var batch =
            new Batch(
                new Frame.Batch(id.bytes(), ByteString.copyFromUtf8("" + issued), List.of()),
                id.end(),
                Set.of("a"),
                1,
                new Runs(issued, issued));
        sender =
            new SenderDisk(
                ImmutableList.<Batch>builder().addAll(sender.frames).add(batch).build(),
                sender.dropped,
                sender.acknowledged,
                sender.lastId);
        sent.add(issued);
      } else if (event < 45 && trims && sender.acknowledged > sender.dropped) {
        sender =
            new SenderDisk(
                sender.frames.subList(1, sender.frames.size()),
                sender.dropped + 1,
                sender.acknowledged,
                sender.lastId);
      } else if (event == 50) {
        connect();
      } else if (event == 51) {
        senderBackup = random.nextInt(4) == 0 ? SenderDisk.WIPED : sender;
        receiverBackup = receiver;
      } else if (event == 52 && restoresSender) {
        sender = senderBackup;
        // What neither disk has any more is beyond any protocol.
        sent.removeIf(
            n ->
                !receiver.stored.contains(n)
                    && sender.frames.stream().noneMatch(it -> number(it.frame().bundle()) == n));
        connect();
      } else if (event == 52 && restoresReceiver) {
        receiver = receiverBackup;
        connect();
      }
    }
  }

  @Test
  void everyMessageArrivesInOrderOrAGapIsReportedAndEveryReceiptIsRight() throws Exception {
    int gaps = 0;
    int resends = 0;
    for (int seed = 0; seed < Integer.getInteger("splicesig.seeds", 150); seed++) {
      var world = new World(seed);
      for (int step = 0; step < 800; step++) {
        world.happen();
        world.work();
      }
      world.faulty = false;
      for (int step = 0; step < 6000; step++) {
        world.work();
      }
      List<Integer> stored = world.receiver.stored;
      List<Integer> distinct = stored.stream().distinct().toList();
      String label = "seed " + seed;
      assertThat(world.sender.acknowledged).as(label).isEqualTo(world.sender.head());
      assertThat(world.receiverWants).as("%s: a want outlives its link", label).isFalse();
      assertThat(distinct).as(label).isSorted().hasSizeGreaterThan(10);
      if (world.gapSeen) {
        assertThat(world.trims && (world.restoresReceiver || world.restoresSender))
            .as(label)
            .isTrue();
        gaps++;
      }
      if (!world.gapSeen || !world.restoresReceiver) {
        assertThat(distinct).as(label).containsAll(world.sent);
      }
      assertThat(world.refused).as(label).allMatch(World::isUnwanted);
      assertThat(world.refused)
          .as(label)
          .containsAll(
              world.sent.stream()
                  .filter(World::isUnwanted)
                  .filter(n -> !world.restoresSender)
                  .toList());
      resends += stored.size() - distinct.size();
    }
    assertThat(gaps).isPositive();
    assertThat(resends).isPositive();
  }
}
