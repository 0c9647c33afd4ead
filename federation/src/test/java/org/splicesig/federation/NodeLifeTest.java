package org.splicesig.federation;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.Verdict;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.transport.Transport;

@Execution(ExecutionMode.CONCURRENT)
class NodeLifeTest extends WithNodes {
  /** Holds up the transactions for which {@code applies} holds, until it is opened. */
  private static final class Gate implements HookedSource.Hook {
    private final BooleanSupplier applies;
    private final CompletableFuture<Void> arrived = new CompletableFuture<>();
    private final CompletableFuture<Void> opened = new CompletableFuture<>();

    Gate(BooleanSupplier applies) {
      this.applies = applies;
    }

    @Override
    public void around(HookedSource.Commit commit) throws SQLException {
      if (applies.getAsBoolean()) {
        arrived.complete(null);
        opened.join();
      }
      commit.run();
    }

    void awaitArrival() {
      arrived.join();
    }

    void open() {
      opened.complete(null);
    }
  }

  @Test
  void closingEndsEveryWaitAndRefusesWhatComesLater() throws Exception {
    Node a = start("a");
    Conversation room = a.conversation("room");
    CompletionStage<Excerpt> waiting = room.read(ReadFrom.oldest(), 1, new CompletableFuture<>());
    CompletionStage<Void> subscription = room.subscribe(ReadFrom.last(0), message -> {});

    a.close();

    for (CompletionStage<?> stage :
        List.of(
            waiting,
            subscription,
            room.append(new byte[1], null, List.of()),
            room.read(ReadFrom.oldest(), 1),
            a.sign(List.of()),
            a.verify(List.of()))) {
      assertFails(stage, FederationException.Reason.CLOSED);
    }
    assertThat(a.terminated().toCompletableFuture()).isCompleted();
  }

  /** Closes on a thread of its own, as a shutdown hook does. */
  private static CompletableFuture<Void> closeAside(Node node, Duration limit) {
    return CompletableFuture.runAsync(() -> node.close(limit), task -> new Thread(task).start());
  }

  @Test
  void whatFollowsTerminationMayWaitForAnotherClose() throws Exception {
    Node a = start("a");
    CompletionStage<Void> exit =
        a.terminated()
            .thenRun(() -> closeAside(a, Duration.ofDays(1)).orTimeout(30, SECONDS).join());

    a.close();

    assertThat(exit).isCompleted();
  }

  @Test
  void aCallbackThatClosesTooDoesNotHoldUpTheSendsThatClosingWaitsFor() throws Exception {
    var source = new HookedSource(dir.resolve("a.db"));
    Node a = start(builder("a").store(source));
    var gate = new Gate(() -> true);
    source.writes = gate;
    Conversation room = a.conversation("room");
    Supplier<CompletableFuture<SignedMessage>> append =
        () -> room.append(new byte[1], null, List.of()).toCompletableFuture();
    CompletableFuture<Void> first = append.get().thenRun(() -> a.close(Duration.ofDays(1)));
    gate.awaitArrival();
    CompletableFuture<SignedMessage> accepted = append.get();
    CompletableFuture<Void> closed = closeAside(a, Duration.ofSeconds(30));
    eventually(() -> append.get().isCompletedExceptionally());

    gate.open();

    assertThat(get(accepted).message().context()).isEqualTo("room");
    get(first);
    get(closed);
  }

  @Test
  void aRotationBeforeTheSealersFirstStepStillHasAllSealed() throws Exception {
    var source = new HookedSource(dir.resolve("a.db"));
    var gate =
        new Gate(
            () ->
                StackWalker.getInstance()
                    .walk(frames -> frames.anyMatch(it -> it.getClassName().endsWith(".Sealer"))));
    source.reads = gate;
    Node a = start(builder("a").store(source));
    say(a, "1");

    a.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    gate.open();

    WithSeals.assertState(a, "1");
  }

  @Test
  void aStoreServesOneNodeAtATime() throws Exception {
    Node first = start("a");
    assertThatThrownBy(() -> start(builder("a").transport(network.at("https://elsewhere.example"))))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("in use by another node");
    say(first, "1");
    first.close();
    assertReads(start("a"), "1");
  }

  @Test
  void anErrorEndsTheNodeFailsItsStagesAndLosesNothingThatWasAcknowledged() throws Exception {
    var source = new HookedSource(dir.resolve("a.db"));
    Node a = start(builder("a").store(source));
    say(a, "kept");
    var error = new StackOverflowError();
    source.writes =
        commit -> {
          throw error;
        };

    assertThatThrownBy(() -> say(a, "lost")).hasCauseInstanceOf(FederationException.class);
    assertThatThrownBy(() -> get(a.terminated())).hasCause(error);

    a.close();
    assertReads(start("a"), "kept");
  }

  @Test
  void aThreadThatCannotBeMadeEndsTheNode() throws Exception {
    var scarce = new AtomicBoolean();
    Node a =
        start(
            builder("a")
                .threads(
                    task -> {
                      if (scarce.get()) {
                        throw new OutOfMemoryError("unable to create native thread");
                      }
                      return new Thread(task);
                    }));
    scarce.set(true);
    a.peers().add("b", url("b"), a.keys().signing());

    assertThatThrownBy(() -> get(a.terminated())).hasCauseInstanceOf(OutOfMemoryError.class);
  }

  @Test
  void metersGoToTheUsersRegistryFollowThePeersAndLeaveWithTheNode() throws Exception {
    var registry = new SimpleMeterRegistry();
    Node a = start(builder("a").meters(registry, "node", "a"));
    Node b = start(builder("b").meters(registry, "node", "b"));
    join(a, b);
    network.disconnect(url("b"));
    say(a, "1", "b");

    assertThat(registry.get("splicesig.peer.outbox.messages").tag("peer", "b").gauge().value())
        .isEqualTo(1);
    network.reconnect(url("b"));
    assertReads(b, "1");
    assertThat(
            registry.get("splicesig.messages.published").tag("node", "b").functionCounter().count())
        .isEqualTo(1);
    a.peers().remove("b");
    assertThat(registry.find("splicesig.peer.gaps").tag("node", "a").meters()).isEmpty();
    a.close();
    b.close();
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void whatWaitsToBeSentIsBoundedInBytes() throws Exception {
    var source = new HookedSource(dir.resolve("a.db"));
    Node a = start(builder("a").store(source).maxWaiting(1000, 1 << 20));
    var gate = new Gate(() -> true);
    source.writes = gate;
    Conversation room = a.conversation("room");
    List<CompletionStage<SignedMessage>> taken =
        new ArrayList<>(List.of(room.append(new byte[1], null, List.of())));
    gate.awaitArrival();
    // The first may still wait too, if it is the node's own housekeeping that is held up.
    Stream.generate(() -> room.append(new byte[600_000], null, List.of()))
        .limit(5)
        .forEach(taken::add);
    gate.open();

    assertThat(get(taken.get(1)).message().context()).isEqualTo("room");
    assertThat(taken).anySatisfy(send -> assertFails(send, FederationException.Reason.BUSY));
  }

  @Test
  void aPartThatFailsToCloseLeavesNoOtherOpen() throws Exception {
    var registry =
        new SimpleMeterRegistry() {
          @Override
          public Meter remove(Meter meter) {
            throw new IllegalStateException("the registry has been shut down");
          }
        };
    Node a = start(builder("a").meters(registry));
    CompletionStage<Void> subscription =
        a.conversation("room").subscribe(ReadFrom.last(0), message -> {});

    a.close();

    assertFails(subscription, FederationException.Reason.CLOSED);
    assertThat(a.terminated().toCompletableFuture()).isCompleted();
    say(start("a"), "the store is free again");
  }

  @Test
  void aBackupAppearsWholeOrNotAtAllAndOverwritesNothing() throws Exception {
    say(start("a"), "kept");
    Path backups = Files.createDirectory(dir.resolve("backups"));
    Path copy = backups.resolve("monday.db");
    Path damaged = Files.writeString(dir.resolve("damaged.db"), "no database".repeat(100));

    assertThatThrownBy(() -> Node.backUp(damaged, copy)).hasMessageContaining("cannot be copied");
    assertThat(backups).isEmptyDirectory();
    Node.backUp(dir.resolve("a.db"), copy);
    assertThatThrownBy(() -> Node.backUp(dir.resolve("a.db"), copy))
        .isInstanceOf(IOException.class);

    assertThat(MoreFiles.listFiles(backups)).containsExactly(copy);
    Transport elsewhere = network.at("https://elsewhere.example");
    assertReads(start(builder("a").store(copy).transport(elsewhere)), "kept");
  }

  @Test
  void aMessageThatIsLargerThanWhatMayWaitGoesAlone() throws Exception {
    Node a = start(builder("a").maxWaiting(1000, 1 << 20));

    SignedMessage sent =
        get(a.conversation("room").append(new byte[Draft.MAX_BYTES], null, List.of()));

    assertThat(get(a.verify(List.of(sent)))).map(Verdict::name).containsExactly("valid");
  }

  @Test
  void whatIsSignedOutsideConversationsIsWhatWasChecked() throws Exception {
    var source = new HookedSource(dir.resolve("a.db"));
    Node a = start(builder("a").store(source));
    say(a, "1");
    var gate = new Gate(() -> Thread.currentThread().getName().contains("reader"));
    source.reads = gate;
    List<Outgoing> reused = Lists.newArrayList(Outgoing.of(Message.of(new byte[1], "receipts")));

    CompletionStage<SignedBatch> signed = a.signOutsideConversations(reused);
    gate.awaitArrival();
    reused.set(0, Outgoing.of(Message.of(new byte[1], "room")));
    gate.open();

    assertThat(get(signed).cut(0).message().context()).isEqualTo("receipts");
  }
}
