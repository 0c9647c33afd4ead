package org.splicesig.schemes.internal.progressive.linear;

import static org.splicesig.schemes.internal.progressive.ProgressiveScheme.DEFAULT_ERROR_BITS;

import com.google.common.base.Suppliers;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme.Steps;

/**
 * Both checks of a public matrix. They read a signature in the same way, and both stop early.
 *
 * @param <V> what the matrix reads from a signature
 */
public final class LinearPublicKey<V> implements ProgressiveScheme.PublicKey {
  /**
   * What a signature must earn from fresh rows before it meets secret ones. At most one forgery in
   * 2^16 then costs the verifier a new set, which comes to a microsecond each at the largest size.
   */
  private static final int FILTER_BITS = 16;

  private final PublicMatrix<V> matrix;
  private final ErrorBounds bounds;
  private final SecureRandom random;
  private final Supplier<LinearEquations<V>> coded;
  private final int filterSteps;
  private final SecretRows<V> secretRows;

  LinearPublicKey(PublicMatrix<V> matrix, ErrorBounds bounds, SecureRandom random) {
    this(matrix, bounds, FILTER_BITS, DEFAULT_ERROR_BITS - FILTER_BITS, random);
  }

  /** Takes other sizes than the real ones, so that a test can count what passes. */
  public LinearPublicKey(
      PublicMatrix<V> matrix,
      ErrorBounds bounds,
      int filterBits,
      int secretBits,
      SecureRandom random) {
    this.matrix = matrix;
    this.bounds = bounds;
    this.random = random;
    coded = Suppliers.memoize(() -> matrix.spread(SeededBytes.fresh(random)));
    filterSteps = bounds.stepsFor(filterBits);
    secretRows = new SecretRows<>(matrix, secretBits, random);
  }

  /**
   * Returns the rows that the steps choose from, which are no secret. The first call makes them, so
   * a key that is never used for a progressive check is spared that.
   */
  public LinearEquations<V> codedRows() {
    return coded.get();
  }

  @Override
  public ErrorBounds bounds() {
    return bounds;
  }

  @Override
  public Optional<Steps> begin(byte[] data, byte[] signature, int steps) {
    V vector = matrix.read(data, signature);
    return vector == null ? Optional.empty() : Optional.of(new RowSteps(vector, steps));
  }

  @Override
  public boolean verifyPlain(byte[] data, byte[] signature) {
    V vector = matrix.read(data, signature);
    return vector != null && matrix.isSatisfiedBy(vector);
  }

  @Override
  public byte[] damage(byte[] data, byte[] signature, RandomGenerator random) {
    return matrix.damage(signature, random);
  }

  @Override
  public byte[] encoded() {
    return matrix.encoded();
  }

  private final class RowSteps implements Steps {
    private final LinearEquations<V> rows = codedRows();
    private final SeededBytes coins = SeededBytes.fresh(random);
    private final V vector;
    private final int total;
    private int taken;

    RowSteps(V vector, int total) {
      this.vector = vector;
      this.total = total;
    }

    @Override
    public boolean next() {
      taken++;
      return rows.holds(coins.below(rows.count()), vector);
    }

    /** Asked for all the steps that are left, lets secret rows stand in for the later ones. */
    @Override
    public int next(int count) {
      boolean toTheEnd = taken + count == total;
      for (int passed = 0; passed < count; passed++) {
        if (toTheEnd && secretRowsCanFinish()) {
          return secretRows.allHold(vector) ? count : passed;
        }
        if (!next()) {
          return passed;
        }
      }
      return count;
    }

    private boolean secretRowsCanFinish() {
      return taken >= filterSteps
          && bounds.log2After(taken) - secretRows.bits() <= bounds.log2After(total)
          && secretRows.count() < total - taken;
    }
  }
}
