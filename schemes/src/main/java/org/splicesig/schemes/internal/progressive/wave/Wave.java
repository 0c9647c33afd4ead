package org.splicesig.schemes.internal.progressive.wave;

import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.linear.LinearScheme;
import org.splicesig.schemes.internal.progressive.linear.PublicMatrix;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;
import org.splicesig.schemes.internal.progressive.linear.Trapdoor;

/**
 * Wave signatures at the sizes that Taleb and Vergnaud measured. The encodings are this project's
 * own.
 *
 * <p><b>The signer is not constant-time, and the distribution of its output is not proven</b> to
 * hide the key. The number in a name is the level of security that Wave's authors gave that size,
 * and is no claim about this signer. The error bound says only how seldom the steps accept what the
 * plain check rejects.
 */
public final class Wave extends LinearScheme<long[]> {
  private final WaveParameters parameters;

  Wave(WaveParameters parameters) {
    this.parameters = parameters;
  }

  /** Returns {@code wave-96}, whose public matrix is an identity and 2,165 by 4,203 trits. */
  public static Wave level96() {
    return new Wave(new WaveParameters("wave-96", 6368, 5984, 2668, 1535, 61));
  }

  /** Returns {@code wave-128}, whose public matrix is an identity and 2,887 by 5,605 trits. */
  public static Wave level128() {
    return new Wave(new WaveParameters("wave-128", 8492, 7980, 3558, 2047, 81));
  }

  @Override
  public String name() {
    return parameters.name();
  }

  @Override
  protected Trapdoor<long[]> trapdoor(SeededBytes coins) {
    return new WaveTrapdoor(parameters, coins);
  }

  @Override
  protected PublicMatrix<long[]> matrix(byte[] encoded) {
    return WaveMatrix.decode(parameters, encoded);
  }

  @Override
  protected ErrorBounds bounds() {
    return RandomCodeBounds.of(parameters.rows(), parameters.codeLength());
  }
}
