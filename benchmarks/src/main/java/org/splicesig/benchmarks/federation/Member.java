package org.splicesig.benchmarks.federation;

import java.io.IOException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.gateway.GatewayClient;

/** A gateway of the soak, which peers reach through a relay since its port changes with a kill. */
final class Member {
  private static final int LONGEST_LIFE_MILLIS = 80_000;
  private static final int LONGEST_PAUSE_MILLIS = 2_000;

  final String origin;
  final GatewayProcess process;
  private final LinkProxy door;

  /** A new one for each life, and none in between. */
  private @Nullable GatewayClient client;

  private int kills;

  Member(String origin, GatewayProcess process, LinkProxy door) {
    this.origin = origin;
    this.process = process;
    this.door = door;
    open();
  }

  /** Returns what tells it from the other processes of its origin. */
  String name() {
    return door.url();
  }

  private synchronized void open() {
    door.open(process.address());
    client = process.client();
    notifyAll();
  }

  private synchronized GatewayClient awaitClient() throws InterruptedException {
    while (client == null) {
      wait();
    }
    return client;
  }

  /** Makes a call, and makes it again if a kill cut it short. Any other failure fails the soak. */
  <T> T call(Function<GatewayClient, CompletionStage<T>> call)
      throws IOException, InterruptedException {
    while (true) {
      GatewayClient used = awaitClient();
      try {
        return call.apply(used).toCompletableFuture().get();
      } catch (ExecutionException e) {
        if (used.equals(awaitClient())) {
          throw new IOException(origin + " failed a request: " + e.getCause(), e);
        }
      }
    }
  }

  /** Kills it at random until a time. One kill in four is followed by another as it starts. */
  void harass(RandomGenerator random, long untilNanos) throws IOException, InterruptedException {
    for (int life = random.nextInt(LONGEST_LIFE_MILLIS);
        life < (untilNanos - System.nanoTime()) / 1_000_000;
        life = random.nextInt(LONGEST_LIFE_MILLIS)) {
      Thread.sleep(life);
      do {
        kill();
        Thread.sleep(random.nextInt(LONGEST_PAUSE_MILLIS));
        process.relaunch();
      } while (diesAtOnce(random));
      process.awaitListening();
      open();
    }
  }

  private static boolean diesAtOnce(RandomGenerator random) throws InterruptedException {
    boolean dies = random.nextInt(4) == 0;
    Thread.sleep(dies ? random.nextInt(LONGEST_PAUSE_MILLIS) : 0);
    return dies;
  }

  private synchronized void kill() throws IOException {
    client = null;
    door.refuse();
    process.kill();
    kills++;
  }

  synchronized int kills() {
    return kills;
  }
}
