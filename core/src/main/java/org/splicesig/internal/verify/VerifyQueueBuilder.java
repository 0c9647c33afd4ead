package org.splicesig.internal.verify;

import static java.util.Objects.requireNonNull;
import static org.splicesig.internal.run.AbstractQueue.NEVER;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Fork;
import org.splicesig.KeyResolver;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.internal.run.RunOptions;
import org.splicesig.spi.Settler;

/** The builder of both verifying queues, which differ only in their {@link Settler}. */
public final class VerifyQueueBuilder extends RunOptions<VerifyQueue.Builder>
    implements VerifyQueue.Builder {
  private final TrustedKeys keys;
  private final Settler.Factory settlers;

  private long idleNanos = TimeUnit.SECONDS.toNanos(1);
  private long maxBytes = 64 << 20;
  private long shareBytes;
  private long cacheBytes = 16 << 20;
  private @Nullable KeyResolver resolver;
  private long lookupDeadlineNanos = TimeUnit.SECONDS.toNanos(10);
  private long keyLifetimeNanos = TimeUnit.HOURS.toNanos(1);
  private long missLifetimeNanos = TimeUnit.SECONDS.toNanos(5);
  private Consumer<Fork> onFork = fork -> {};

  public VerifyQueueBuilder(TrustedKeys keys, Settler.Factory settlers) {
    super("splicesig-verifier");
    this.keys = requireNonNull(keys);
    this.settlers = settlers;
  }

  @Override
  protected VerifyQueue.Builder self() {
    return this;
  }

  @Override
  public VerifyQueue.Builder idleDelay(Duration delay) {
    idleNanos = nanos("idleDelay", delay, 0);
    return this;
  }

  @Override
  public VerifyQueue.Builder onlyWhenForced() {
    idleNanos = NEVER;
    return this;
  }

  @Override
  public VerifyQueue.Builder maxBytes(long bytes) {
    maxBytes = inRange("maxBytes", bytes, 1, Long.MAX_VALUE);
    return this;
  }

  @Override
  public VerifyQueue.Builder shareBytes(long bytes) {
    shareBytes = inRange("shareBytes", bytes, 1, Long.MAX_VALUE);
    return this;
  }

  @Override
  public VerifyQueue.Builder cacheBytes(long bytes) {
    cacheBytes = inRange("cacheBytes", bytes, 0, Long.MAX_VALUE);
    return this;
  }

  @Override
  public VerifyQueue.Builder resolver(KeyResolver resolver) {
    this.resolver = requireNonNull(resolver);
    return this;
  }

  @Override
  public VerifyQueue.Builder lookupDeadline(Duration deadline) {
    lookupDeadlineNanos = nanos("lookupDeadline", deadline, 1);
    return this;
  }

  @Override
  public VerifyQueue.Builder resolvedKeyLifetime(Duration lifetime) {
    keyLifetimeNanos = nanos("resolvedKeyLifetime", lifetime, 0);
    return this;
  }

  @Override
  public VerifyQueue.Builder missedKeyLifetime(Duration lifetime) {
    missLifetimeNanos = nanos("missedKeyLifetime", lifetime, 0);
    return this;
  }

  @Override
  public VerifyQueue.Builder onFork(Consumer<Fork> listener) {
    onFork = requireNonNull(listener);
    return this;
  }

  @Override
  public VerifyQueue start() {
    VerifyingQueue queue = build(() -> {});
    queue.startOn(threads());
    return queue;
  }

  @Override
  public VerifyQueue.Manual manual(Runnable wake) {
    return build(requireNonNull(wake));
  }

  private VerifyingQueue build(Runnable onWake) {
    var policy =
        new VerifyEngine.Policy(
            maxBytes,
            shareBytes == 0 ? maxBytes / 4 : shareBytes,
            cacheBytes,
            idleNanos,
            resolver == null
                ? null
                : new KeyLookups.Policy(lookupDeadlineNanos, keyLifetimeNanos, missLifetimeNanos));
    var state = new VerifyState(keys, policy, settlers, nanoTime());
    var recheck = new KeyRecheck(keys, resolver != null);
    return new VerifyingQueue(this, state, recheck, resolver, onFork, onWake);
  }
}
