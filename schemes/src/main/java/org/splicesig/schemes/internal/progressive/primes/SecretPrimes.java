package org.splicesig.schemes.internal.progressive.primes;

import com.google.common.math.LongMath;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;

/**
 * One key's primes, lent to checks under the rules of {@link org.splicesig.schemes.progressive}.
 * Drawing one costs more than a plain check, so they serve for as long as those rules let them.
 * Safe for any thread.
 *
 * @param <T> what the key works out once for each prime
 */
public final class SecretPrimes<T> {
  /** More checks than this may run at once, and then pay for primes that are not kept. */
  private static final int MAX_IDLE = 64;

  /** The primes of one check, in the order of its steps. Each is drawn when it is first needed. */
  private final class Hand {
    final List<T> primes = new ArrayList<>();
    int rejectionsLeft = odds.rejections();
  }

  private final PrimeOdds odds;
  private final SecureRandom random;
  private final Function<WordModulus, T> prepare;

  /**
   * By the length of their checks. A short check is fooled more easily, and must not give away
   * primes that a longer one relies on.
   */
  private final Map<Integer, Deque<Hand>> idle = new HashMap<>();

  public SecretPrimes(PrimeOdds odds, SecureRandom random, Function<WordModulus, T> prepare) {
    this.odds = odds;
    this.random = random;
    this.prepare = prepare;
  }

  /**
   * Returns the {@code count} steps of a check.
   *
   * @param holds whether all the signature's equations hold modulo a prime. It takes as long
   *     whichever fails, or its time would show that an earlier false one had passed
   */
  public Steps steps(int count, Predicate<T> holds) {
    return new Steps() {
      private @Nullable Hand hand;
      private int taken;

      @Override
      public boolean next() {
        if (hand == null) {
          hand = borrow(count);
        }
        if (hand.primes.size() == taken) {
          hand.primes.add(prepare.apply(new WordModulus(draw())));
        }
        boolean passed = holds.test(hand.primes.get(taken++));
        if (passed ? taken == count : taken == 1 && --hand.rejectionsLeft > 0) {
          giveBack(count, hand);
        }
        return passed;
      }
    };
  }

  private synchronized Hand borrow(int count) {
    Deque<Hand> hands = idle.get(count);
    return hands == null || hands.isEmpty() ? new Hand() : hands.pop();
  }

  private synchronized void giveBack(int count, Hand hand) {
    Deque<Hand> hands = idle.computeIfAbsent(count, unused -> new ArrayDeque<>());
    if (hands.size() < MAX_IDLE) {
      hands.push(hand);
    }
  }

  /** Each try is independent. Searching on from one would favour the primes after long gaps. */
  private long draw() {
    long least = 1L << (odds.primeBits() - 1);
    while (true) {
      long candidate = least | (random.nextLong() & (least - 1)) | 1;
      if (LongMath.isPrime(candidate)) {
        return candidate;
      }
    }
  }
}
