package org.splicesig.schemes.internal.progressive.gpv;

import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.linear.LinearScheme;
import org.splicesig.schemes.internal.progressive.linear.PublicMatrix;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;
import org.splicesig.schemes.internal.progressive.linear.Trapdoor;

/**
 * GPV signatures with a gadget trapdoor, at the sizes that Taleb and Vergnaud measured.
 *
 * <p><b>The signer is not constant-time, and the distribution of its output is not proven</b> to
 * hide the key. No level of security is claimed for these sizes. The error bound says only how
 * seldom the steps accept what the plain check rejects.
 */
public final class Gpv extends LinearScheme<PreimageClaim> {
  private static final int MAX_STEPS = 128;

  private final GpvParameters parameters;

  Gpv(GpvParameters parameters) {
    this.parameters = parameters;
  }

  /** Returns {@code gpv-256}: 256 rows and 7,424 columns, modulo a prime of 27 bits. */
  public static Gpv rows256() {
    return new Gpv(new GpvParameters(256, 134_215_681));
  }

  /** Returns {@code gpv-512}: 512 rows and 16,384 columns, modulo a prime of 30 bits. */
  public static Gpv rows512() {
    return new Gpv(new GpvParameters(512, 1_073_707_009));
  }

  @Override
  public String name() {
    return parameters.name();
  }

  @Override
  protected Trapdoor<PreimageClaim> trapdoor(SeededBytes coins) {
    return new GadgetTrapdoor(parameters, coins);
  }

  @Override
  protected PublicMatrix<PreimageClaim> matrix(byte[] encoded) {
    return GpvMatrix.decode(parameters, encoded);
  }

  /** A forgery satisfies fewer of the {@link ReedSolomon} code's rows than the key has. */
  @Override
  protected ErrorBounds bounds() {
    return ErrorBounds.of(MAX_STEPS, steps -> -steps * GpvParameters.EXPANSION_LOG2);
  }
}
