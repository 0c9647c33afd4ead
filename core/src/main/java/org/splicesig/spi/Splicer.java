package org.splicesig.spi;

import java.util.List;
import java.util.function.Supplier;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.sign.SignQueueBuilder;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.value.Labels;

/** Chooses the splices within one tree. It hears only of batches that were signed. */
public interface Splicer {
  /** The most splices that one signature may have. */
  int MAX_SPLICES = Limits.MAX_SPLICES;

  /** For trees that hold a single batch. */
  Splicer NONE =
      new Splicer() {
        @Override
        public Plan signed(List<Outgoing> batch, long size) {
          return hints -> Shape.NONE;
        }

        @Override
        public boolean isFull() {
          return true;
        }
      };

  /** Returns a builder for a queue whose every tree gets a splicer from {@code splicers}. */
  static SignQueue.Builder signer(String origin, SigningKey key, Supplier<Splicer> splicers) {
    return SignQueueBuilder.spliced(origin, key, splicers);
  }

  /**
   * Estimates the bytes that remembering a hint's key keeps in use. That is {@code Long.MAX_VALUE}
   * for an object that equals only itself, such as a connection, which may hold anything.
   */
  static long weigh(Object key) {
    return Labels.isHandle(key) ? Long.MAX_VALUE : Labels.weigh(key);
  }

  /** Records a batch that ends at {@code size}, and returns its splices. */
  Plan signed(List<Outgoing> batch, long size);

  /** Returns whether the next batch should start a new tree, whatever this one's size. */
  boolean isFull();

  /** The splices of one batch. Immutable. */
  interface Plan {
    /**
     * Returns at most {@link #MAX_SPLICES} tree sizes, ascending, for a message of the batch.
     * Nobody changes the array.
     */
    long[] splices(List<SpliceHint> hints);
  }
}
