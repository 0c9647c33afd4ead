package org.splicesig.gateway;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.splicesig.RootSigner;
import org.splicesig.SigningKey;

/** Stands between a gateway and its key, and misbehaves when it is told to. */
public final class FaultyKey implements UnaryOperator<SigningKey> {
  /** How the key answers. */
  public enum Mood {
    WORKS,
    THROWS,
    HANGS,
    SIGNS_GARBAGE,
    /** Works, once it is in another mood. */
    WAITS
  }

  public final AtomicInteger calls = new AtomicInteger();
  public final Set<String> threads = ConcurrentHashMap.newKeySet();
  private volatile Mood mood = Mood.WORKS;
  private volatile CompletableFuture<Void> changed = new CompletableFuture<>();

  public synchronized void set(Mood next) {
    CompletableFuture<Void> waiting = changed;
    changed = new CompletableFuture<>();
    mood = next;
    waiting.complete(null);
  }

  @Override
  public SigningKey apply(SigningKey real) {
    return SigningKey.of(checkpoint -> sign(real.signer(), checkpoint), real.verifyingKey());
  }

  private synchronized CompletionStage<byte[]> sign(RootSigner real, byte[] checkpoint) {
    calls.incrementAndGet();
    threads.add(Thread.currentThread().getName());
    return switch (mood) {
      case WORKS -> real.sign(checkpoint);
      case THROWS -> throw new IllegalStateException("the vault is sealed");
      case HANGS -> new CompletableFuture<>();
      case SIGNS_GARBAGE -> CompletableFuture.completedFuture(new byte[64]);
      case WAITS -> changed.thenCompose(unused -> real.sign(checkpoint));
    };
  }
}
