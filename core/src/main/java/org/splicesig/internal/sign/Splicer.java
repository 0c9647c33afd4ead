package org.splicesig.internal.sign;

import java.util.List;
import org.splicesig.Outgoing;
import org.splicesig.SpliceHint;
import org.splicesig.internal.tree.Shape;

/** Chooses the splices within one tree. It hears only of batches that were signed. */
public interface Splicer {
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

  /** Records a batch that ends at {@code size}, and returns its splices. */
  Plan signed(List<Outgoing> batch, long size);

  /** Returns whether the next batch should start a new tree, whatever this one's size. */
  boolean isFull();

  /** The splices of one batch. Immutable. */
  interface Plan {
    /**
     * Returns at most 16 sizes, ascending, for a message of the batch. Nobody changes the array.
     */
    long[] splices(List<SpliceHint> hints);
  }
}
