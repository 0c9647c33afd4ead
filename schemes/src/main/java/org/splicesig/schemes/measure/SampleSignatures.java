package org.splicesig.schemes.measure;

import static com.google.common.base.Preconditions.checkArgument;
import static org.splicesig.schemes.internal.progressive.ProgressiveScheme.DEFAULT_ERROR_BITS;

import com.google.common.base.Ascii;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.splicesig.SigningKey;
import org.splicesig.schemes.internal.catalog.SchemeCatalog;
import org.splicesig.schemes.internal.key.ResearchSigner;
import org.splicesig.schemes.internal.progressive.ExpandingScheme;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;

/**
 * A key of a progressive scheme, with signatures and forgeries to check in rotation. Each check
 * takes a number that picks its input, and returns whether its verdict was the right one.
 *
 * <p>The progressive checks are the key's own {@code verify}, which the queues call. So their time
 * includes parsing, hashing, and the drawing and retiring of secrets. For one thread.
 */
public final class SampleSignatures {
  private static final int SAMPLES = 8;

  /** About the length of a checkpoint. */
  private static final int DATA_BYTES = 128;

  private final String name;
  private final ProgressiveScheme.PublicKey key;
  private final byte[][] data = new byte[SAMPLES][DATA_BYTES];
  private final byte[][] genuine = new byte[SAMPLES][];
  private final byte[][] forged = new byte[SAMPLES][];
  private final BooleanSupplier[] plainGenuine = new BooleanSupplier[SAMPLES];
  private final BooleanSupplier[] plainForged = new BooleanSupplier[SAMPLES];

  private SampleSignatures(String name, ProgressiveScheme.SecretKey secret) {
    this.name = name;
    key = secret.publicKey();
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < SAMPLES; i++) {
      random.nextBytes(data[i]);
      genuine[i] = secret.sign(data[i]);
      forged[i] = key.damage(data[i], genuine[i], random);
      plainGenuine[i] = key.baseline(data[i], genuine[i]);
      plainForged[i] = key.baseline(data[i], forged[i]);
    }
    key.verify(data[0], genuine[0]); // A key may put off some work until its first check.
  }

  /** Makes a key of a scheme that {@link #select} gave. */
  public static SampleSignatures generate(String name) {
    var scheme = (ProgressiveScheme) SchemeCatalog.named(name);
    return new SampleSignatures(scheme.name(), scheme.generate(new SecureRandom()));
  }

  /** Returns nothing unless the key is of a progressive scheme. */
  public static Optional<SampleSignatures> of(SigningKey key) {
    return key.signer() instanceof ResearchSigner signer
            && signer.secret() instanceof ProgressiveScheme.SecretKey secret
        ? Optional.of(new SampleSignatures(signer.scheme().name(), secret))
        : Optional.empty();
  }

  /**
   * Returns the progressive schemes whose names begin with one of {@code wanted}, in any letter
   * case, or all of them if it is empty.
   *
   * @throws IllegalArgumentException for a word that selects none
   */
  public static List<String> select(List<String> wanted) {
    List<String> all =
        SchemeCatalog.names().stream()
            .filter(n -> SchemeCatalog.named(n) instanceof ProgressiveScheme)
            .toList();
    List<String> chosen = new ArrayList<>();
    for (String word : wanted) {
      String start = Ascii.toLowerCase(word.strip()).replace('_', '-');
      checkArgument(
          chosen.addAll(all.stream().filter(name -> name.startsWith(start)).toList()),
          "no progressive scheme begins with '%s'; choose from %s",
          word,
          String.join(", ", all));
    }
    return wanted.isEmpty() ? all : all.stream().filter(chosen::contains).toList();
  }

  public boolean plainAccepts(int i) {
    return plainGenuine[i % SAMPLES].getAsBoolean();
  }

  public boolean plainRejects(int i) {
    return !plainForged[i % SAMPLES].getAsBoolean();
  }

  public boolean accepts(int i) {
    return key.verify(data[i % SAMPLES], genuine[i % SAMPLES]);
  }

  public boolean rejects(int i) {
    return !key.verify(data[i % SAMPLES], forged[i % SAMPLES]);
  }

  /** Returns all about the scheme that needs no clock. */
  public CheckTimes.Facts facts() {
    int steps = key.bounds().stepsFor(DEFAULT_ERROR_BITS);
    byte[] plain =
        key instanceof ExpandingScheme.ExpandingKey expanding
            ? expanding.shrink(genuine[0])
            : genuine[0];
    return new CheckTimes.Facts(
        name, steps, key.bounds().log2After(steps), genuine[0].length, plain.length);
  }
}
