package org.splicesig.schemes.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.schemes.flow.Flows.ANY_PORT;
import static org.splicesig.schemes.flow.Flows.KEY;
import static org.splicesig.schemes.flow.Flows.outcome;
import static org.splicesig.schemes.flow.Flows.payload;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.SigningException;

class FlowOverUdpTest {
  private static final Duration NEVER = Duration.ofDays(1);

  private final FlowVerifier verifier = Flows.verifier();
  private FlowReceiver receiver;

  @BeforeEach
  void listen() throws IOException {
    receiver = FlowReceiver.builder(verifier, ANY_PORT).start();
  }

  @AfterEach
  void close() {
    receiver.close();
  }

  private Arrival next() throws InterruptedException {
    return receiver.receive(Duration.ofMinutes(1)).orElseThrow();
  }

  private FlowSender.Builder sender(FlowSigner.Builder signer) {
    return FlowSender.builder(signer, receiver.address());
  }

  /**
   * Each step waits for the one before, so no socket's buffer overflows and the counts are exact.
   */
  @ParameterizedTest
  @ValueSource(strings = {"2", "3", "8", "star"})
  void whatARelayLeavesWholeIsAcceptedOnceAndNothingElse(String degree) throws Exception {
    int block = 20;
    int blocks = 20;
    List<Arrival> arrivals = new ArrayList<>();
    try (Relay relay = new Relay(receiver.address());
        FlowSender sender =
            FlowSender.builder(Flows.signer(degree).maxBlock(block), relay.address())
                .period(NEVER)
                .start()) {
      for (int sent = 1; sent <= block * blocks; sent++) {
        sender.send(payload(sent - 1));
        if (sent % block == 0) {
          relay.take(block);
          while (relay.passOne(sent == block * blocks ? 0 : 3 * block)) {
            arrivals.add(next());
          }
        }
      }

      List<Long> accepted = new ArrayList<>();
      for (Arrival arrival : arrivals) {
        if (arrival instanceof Arrival.Accepted packet) {
          assertThat(packet.payload()).isEqualTo(payload(packet.sequence()));
          accepted.add(packet.sequence());
        }
      }
      assertThat(accepted)
          .containsExactlyInAnyOrderElementsOf(relay.intact)
          .hasSizeBetween(250, 350);
      assertThat(accepted).isNotEqualTo(accepted.stream().sorted().toList());
      assertThat(arrivals)
          .filteredOn(Arrival.Repeated.class::isInstance)
          .isNotEmpty()
          .hasSize(relay.repeated);
      assertThat(arrivals)
          .filteredOn(Arrival.Rejected.class::isInstance)
          .isNotEmpty()
          .hasSize(relay.damaged);
      assertThat(receiver.stats())
          .isEqualTo(new ReceiveCounts(accepted.size(), relay.repeated, 0, relay.damaged, 0));
      sender.close();
      assertThat(sender.stats()).isEqualTo(new SendCounts(400, 400, blocks));
    }
  }

  @Test
  void aBlockIsSignedWhenFullAndOnClosing() throws Exception {
    try (FlowSender sender = sender(Flows.signer("2").maxBlock(4)).period(NEVER).start()) {
      for (int i = 0; i < 6; i++) {
        sender.send(payload(i));
      }
      for (int i = 0; i < 4; i++) {
        assertThat(outcome(next())).isEqualTo("packet " + i);
      }
      assertThat(receiver.receive(Duration.ofMillis(50))).isEmpty();
    }
    assertThat(List.of(outcome(next()), outcome(next()))).containsExactly("packet 4", "packet 5");
    assertThat(verifier.rootChecks()).isEqualTo(2);
  }

  @Test
  void aBlockIsSignedWhenItsPeriodEnds() throws Exception {
    try (FlowSender sender =
        sender(Flows.signer("2"))
            .period(Duration.ofMillis(5))
            .wallClock(InstantSource.fixed(Flows.NOW))
            .start()) {
      for (int i = 0; i < 3; i++) {
        sender.send(payload(i));
        var packet = (Arrival.Accepted) next();
        assertThat(packet.payload()).isEqualTo(payload(i));
        assertThat(packet.signedAt()).isEqualTo(Flows.NOW);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {2000, 1e9})
  void aBlockLeavesWholeAndInOrderAtAnyRate(double rate) throws Exception {
    try (FlowSender sender =
        sender(Flows.signer("2").maxBlock(150)).period(NEVER).maxPacketsPerSecond(rate).start()) {
      for (int i = 0; i < 150; i++) {
        sender.send(payload(i));
      }
    }
    for (int i = 0; i < 150; i++) {
      assertThat(outcome(next())).isEqualTo("packet " + i);
    }
  }

  @Test
  void theLongestPayloadArrivesAndALongerOneCostsNothing() throws Exception {
    FlowSender sender = sender(Flows.signer("2").maxBlock(1)).start();
    try (sender) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sender.send(new byte[sender.maxPayload() + 1]));
      sender.send(new byte[sender.maxPayload()]);
      assertThat(((Arrival.Accepted) next()).payload()).hasSize(sender.maxPayload());
    }
    assertThatIllegalStateException().isThrownBy(() -> sender.send(payload(0)));
  }

  @Test
  void aKeyThatFailsEndsTheFlowAndWakesACallerThatWaits() throws Exception {
    var calls = new AtomicInteger();
    FlowSigner.Builder signer =
        Flows.through(
            text ->
                calls.incrementAndGet() <= 2
                    ? KEY.signer().sign(text)
                    : CompletableFuture.failedFuture(new IOException("unplugged")));
    FlowSender sender = sender(signer.maxBlock(1)).start();
    assertThatIOException()
        .isThrownBy(
            () -> {
              for (int i = 0; i < 4; i++) {
                sender.send(payload(i));
              }
            })
        .withMessage("the key failed: unplugged");
    assertThatIOException().isThrownBy(sender::close).withMessage("the key failed: unplugged");
    assertThat(outcome(next())).isEqualTo("packet 0");
  }

  @Test
  void aKeyThatHangsIsGivenUpOn() {
    var never = new CompletableFuture<byte[]>();
    assertThatThrownBy(
            sender(Flows.through(text -> never)).keyDeadline(Duration.ofMillis(500))::start)
        .isInstanceOf(SigningException.class)
        .hasMessage("the key gave no signature within 500 ms");
    assertThatThrownBy(never::get).isInstanceOf(CancellationException.class);
  }

  @Test
  void closingWithPatienceAbandonsWhatAHungKeyHolds() throws Exception {
    var calls = new AtomicInteger();
    FlowSigner.Builder signer =
        Flows.through(
            text ->
                calls.incrementAndGet() <= 2 ? KEY.signer().sign(text) : new CompletableFuture<>());
    FlowSender sender = sender(signer.maxBlock(1)).keyDeadline(NEVER).start();
    for (int i = 0; i < 3; i++) {
      sender.send(payload(i));
    }
    assertThatIOException()
        .isThrownBy(() -> sender.close(Duration.ofMillis(10)))
        .withMessage("closed before 2 of the packets were sent");
    assertThat(sender.stats()).isEqualTo(new SendCounts(3, 1, 1));
  }

  @Test
  void closingWithNoPatienceIsNoFailureWhenNothingWaits() throws Exception {
    FlowSender sender = sender(Flows.signer("2")).start();
    sender.close(Duration.ZERO);
    assertThatIllegalStateException().isThrownBy(() -> sender.send(payload(0)));
  }

  @Test
  void anOptionForAGroupIsRefusedForAHost() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sender(Flows.signer("2")).timeToLive(2))
        .withMessageEndingWith(" is not a multicast group");
  }

  @Test
  void closingWakesTheReceiver() throws Exception {
    CompletableFuture<Void> closed = CompletableFuture.runAsync(receiver::close);
    assertThat(receiver.receive(NEVER)).isEmpty();
    closed.join();
  }

  @Test
  void namesAnAddressThatCannotBeUsed() {
    assertThatIOException()
        .isThrownBy(() -> FlowReceiver.builder(verifier, receiver.address()).start())
        .withMessageStartingWith("cannot listen on ")
        .withMessageContaining(":" + receiver.address().getPort() + ": ");
    var unresolved = InetSocketAddress.createUnresolved("nowhere.invalid", 9);
    assertThatIOException()
        .isThrownBy(FlowSender.builder(Flows.signer("2"), unresolved)::start)
        .withMessage("cannot send to nowhere.invalid:9: no such host");
  }
}
