package org.splicesig.internal.sign;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SigningKey;
import org.splicesig.internal.format.Origins;
import org.splicesig.internal.run.RunOptions;
import org.splicesig.spi.Splicer;

/** The builder of all three modes. */
public final class SignQueueBuilder extends RunOptions<SignQueue.Builder>
    implements SignQueue.Builder {
  private static final int MAX_LEAVES = 1 << 22;

  private final String origin;
  private final SigningKey key;
  private final int batchLimit;
  private final Supplier<Splicer> splicers;

  private int maxBatch = 16_384;
  private int treeSize = 100_000;
  private long periodNanos;
  private long deadlineNanos = TimeUnit.SECONDS.toNanos(30);
  private boolean checkRoots;
  private SignState.Capacity capacity = new SignState.Capacity(65_536, 64 << 20);
  private @Nullable Consumer<SignedBatch> onBatch;
  private SecureRandom random = new SecureRandom();

  private SignQueueBuilder(
      String origin, SigningKey key, int batchLimit, Supplier<Splicer> splicers) {
    super("splicesig-signer");
    this.origin = Origins.require(origin);
    this.key = key;
    this.batchLimit = batchLimit;
    this.splicers = splicers;
    checkRoots = !key.inMemory();
  }

  public static SignQueue.Builder simple(String origin, SigningKey key) {
    return new SignQueueBuilder(origin, key, 1, () -> Splicer.NONE);
  }

  public static SignQueue.Builder merkle(String origin, SigningKey key) {
    return spliced(origin, key, () -> Splicer.NONE);
  }

  /** Returns a builder whose every tree gets a splicer from {@code splicers}. */
  public static SignQueue.Builder spliced(
      String origin, SigningKey key, Supplier<Splicer> splicers) {
    return new SignQueueBuilder(origin, key, MAX_LEAVES, splicers);
  }

  @Override
  protected SignQueue.Builder self() {
    return this;
  }

  @Override
  public SignQueue.Builder maxBatch(int messages) {
    maxBatch = (int) inRange("maxBatch", messages, 1, MAX_LEAVES);
    return this;
  }

  @Override
  public SignQueue.Builder treeSize(int leaves) {
    treeSize = (int) inRange("treeSize", leaves, 1, MAX_LEAVES);
    return this;
  }

  @Override
  public SignQueue.Builder maxRootsPerSecond(double rate) {
    if (!(rate >= 1e-6)) {
      throw new IllegalArgumentException(
          "maxRootsPerSecond is " + rate + "; it must be at least 0.000001");
    }
    periodNanos = (long) Math.ceil(1e9 / rate);
    return this;
  }

  @Override
  public SignQueue.Builder keyDeadline(Duration deadline) {
    deadlineNanos = nanos("keyDeadline", deadline, 1);
    return this;
  }

  @Override
  public SignQueue.Builder checkRoots(boolean check) {
    checkRoots = check;
    return this;
  }

  @Override
  public SignQueue.Builder maxMessages(int messages) {
    inRange("maxMessages", messages, 1, Long.MAX_VALUE);
    capacity = new SignState.Capacity(messages, capacity.bytes());
    return this;
  }

  @Override
  public SignQueue.Builder maxBytes(long bytes) {
    inRange("maxBytes", bytes, 1, Long.MAX_VALUE);
    capacity = new SignState.Capacity(capacity.messages(), bytes);
    return this;
  }

  @Override
  public SignQueue.Builder onBatch(Consumer<SignedBatch> listener) {
    onBatch = requireNonNull(listener);
    return this;
  }

  @Override
  public SignQueue.Builder random(SecureRandom random) {
    this.random = requireNonNull(random);
    return this;
  }

  @Override
  public SignQueue start() {
    if (isQuick(key)) {
      return started(build(Runnable::run, () -> {}, () -> {}));
    }
    // KeyGuard bounds the calls in flight, and so the threads.
    ExecutorService keyThreads = Executors.newCachedThreadPool(threads());
    SignQueue queue = null;
    try {
      queue = started(build(keyThreads, () -> {}, keyThreads::shutdownNow));
      return queue;
    } finally {
      if (queue == null) {
        keyThreads.shutdownNow();
      }
    }
  }

  private SignQueue started(SigningQueue queue) {
    queue.startOn(threads());
    return queue;
  }

  /** Returns whether signing costs about as much as handing the call to another thread would. */
  private static boolean isQuick(SigningKey key) {
    String algorithm = key.verifyingKey().algorithm();
    return key.inMemory() && (algorithm.equals("ed25519") || algorithm.equals("ecdsa-p256"));
  }

  @Override
  public SignQueue.Manual manual(Runnable wake) {
    return build(Runnable::run, requireNonNull(wake), () -> {});
  }

  private SigningQueue build(Executor keyExecutor, Runnable onWake, Runnable onStop) {
    var policy = new KeyGuard.Policy(periodNanos, deadlineNanos, checkRoots);
    var plan =
        new SignEngine.Plan(
            origin, key.verifyingKey().id(), Math.min(maxBatch, batchLimit), treeSize, splicers);
    var engine = new SignEngine(plan, new KeyGuard(key, policy, keyExecutor), random);
    return new SigningQueue(this, engine, capacity, onBatch, onWake, onStop);
  }
}
