package org.splicesig.netty.internal.failure;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each place where Netty or a future would keep an error to itself. */
@Timeout(60)
@SuppressWarnings("FutureReturnValueIgnored") // What nobody looks at is the point.
class EventLoopsTest {
  private final Error error = new StackOverflowError();
  private final FatalErrors errors = new FatalErrors();
  private final EventLoops loops = new EventLoops(1, "test-loop", errors);

  private void strike() {
    throw error;
  }

  private void assertReported() throws InterruptedException {
    errors.await();
    assertThat(errors.first()).containsSame(error);
  }

  @AfterEach
  void stop() {
    loops.shutdownGracefully(0, 1, SECONDS);
  }

  @Test
  void inATask() throws Exception {
    loops.execute(this::strike);
    assertReported();
  }

  @Test
  void inATimer() throws Exception {
    loops.schedule(this::strike, 1, MILLISECONDS);
    assertReported();
  }

  @Test
  void inARepeatingTimer() throws Exception {
    loops.scheduleWithFixedDelay(this::strike, 1, 100, MILLISECONDS);
    assertReported();
  }

  @Test
  void beingWokenIsNoWorkThatKeepsALoopFromStopping() throws Exception {
    assertThat(loops.shutdownGracefully(1, 600_000, MILLISECONDS).await().isSuccess()).isTrue();
  }

  @Test
  void inAListener() throws Exception {
    var channel = new NioSocketChannel();
    loops.register(channel).sync();
    channel.close().addListener(EventLoops.listener(closed -> strike()));
    assertReported();
  }

  @Test
  void inAStageButNotAnException() throws Exception {
    errors.watch(CompletableFuture.failedFuture(new IOException()));
    assertThat(errors.first()).isEmpty();
    errors.watch(CompletableFuture.runAsync(this::strike, loops));
    assertReported();
  }
}
