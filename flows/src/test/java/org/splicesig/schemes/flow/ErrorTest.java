package org.splicesig.schemes.flow;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.schemes.flow.Flows.ANY_PORT;
import static org.splicesig.schemes.flow.Flows.KEY;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.splicesig.schemes.flow.internal.UdpSocket;

/** An {@link Error} ends what it hits, and is seen. */
class ErrorTest {
  private final Error error = new OutOfMemoryError("as a test");
  private final CompletableFuture<Throwable> seen = new CompletableFuture<>();

  @Test
  void itEndsASenderAndReachesBothItsCallersAndTheThreadsHandler() throws Exception {
    var calls = new AtomicInteger();
    FlowSigner.Builder signer =
        Flows.through(
            text ->
                calls.getAndIncrement() == 0
                    ? KEY.signer().sign(text)
                    : CompletableFuture.failedFuture(error));
    Thread.UncaughtExceptionHandler before = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> seen.complete(e));
    try (FlowReceiver receiver = FlowReceiver.builder(Flows.verifier(), ANY_PORT).start()) {
      FlowSender sender = FlowSender.builder(signer, receiver.address()).start();
      sender.send(new byte[1]);
      assertThat(seen.get(1, MINUTES)).isSameAs(error);
      assertThatThrownBy(() -> sender.send(new byte[1]))
          .isInstanceOf(IOException.class)
          .hasCause(error);
      assertThatThrownBy(sender::close).hasCause(error);
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(before);
    }
  }

  @Test
  void itIsPassedOnByAListeningSocket() throws Exception {
    try (UdpSocket listening =
            UdpSocket.listeningOn(
                ANY_PORT,
                null,
                datagram -> {
                  throw error;
                },
                seen::complete);
        UdpSocket sending =
            UdpSocket.sendingTo(
                new InetSocketAddress(ANY_PORT.getAddress(), listening.localPort()), null, 0)) {
      sending.send(List.of(new byte[1]));
      assertThat(seen.get(1, MINUTES)).isSameAs(error);
    }
  }
}
