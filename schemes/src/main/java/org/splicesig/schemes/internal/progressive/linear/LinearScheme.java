package org.splicesig.schemes.internal.progressive.linear;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Bytes;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import org.splicesig.schemes.internal.progressive.ErrorBounds;
import org.splicesig.schemes.internal.progressive.ProgressiveScheme;

/**
 * A scheme whose public key is a matrix. Its private key is stored as a seed and a checksum, so
 * reading one takes as long as making one.
 *
 * @param <V> what its public keys read from a signature
 */
public abstract class LinearScheme<V> implements ProgressiveScheme {
  private static final int CHECKSUM_BYTES = 8;

  /** Returns the key that these coins determine, on any JVM. */
  protected abstract Trapdoor<V> trapdoor(SeededBytes coins);

  /** Reads what {@link PublicMatrix#encoded} wrote, or throws {@link IllegalArgumentException}. */
  protected abstract PublicMatrix<V> matrix(byte[] encoded);

  /** Returns the bounds for rows of {@link PublicMatrix#spread} that are drawn independently. */
  protected abstract ErrorBounds bounds();

  @Override
  public final SecretKey generate(SecureRandom random) {
    return new SeededKey(SeededBytes.fresh(random).bytes(SeededBytes.SEED_BYTES), random);
  }

  @Override
  public final SecretKey decodeSecret(byte[] encoded, SecureRandom random) {
    byte[] seed = Arrays.copyOf(encoded, SeededBytes.SEED_BYTES);
    checkArgument(
        MessageDigest.isEqual(withChecksum(seed), encoded), "its length or checksum is wrong");
    return new SeededKey(seed, random);
  }

  @Override
  public final PublicKey decodePublic(byte[] encoded, SecureRandom random) {
    return new LinearPublicKey<>(matrix(encoded), bounds(), random);
  }

  /** Any seed gives a key, so without this a damaged file would sign as someone else. */
  private byte[] withChecksum(byte[] seed) {
    return Bytes.concat(
        seed, SeededBytes.derived(name() + " checksum", seed).bytes(CHECKSUM_BYTES));
  }

  private final class SeededKey implements SecretKey {
    private final byte[] seed;
    private final SecureRandom random;
    private final Trapdoor<V> trapdoor;
    private final PublicKey publicKey;

    SeededKey(byte[] seed, SecureRandom random) {
      this.seed = seed;
      this.random = random;
      trapdoor = trapdoor(SeededBytes.derived(name() + " key", seed));
      publicKey = new LinearPublicKey<>(trapdoor.publicMatrix(), bounds(), random);
    }

    @Override
    public byte[] sign(byte[] data) {
      // Two preimages of one hash would show the trapdoor. With the seed and the data in the coins,
      // a source that repeats itself only repeats a whole signature.
      byte[] fresh = SeededBytes.fresh(random).bytes(SeededBytes.SEED_BYTES);
      return trapdoor.sign(data, SeededBytes.derived(name() + " signature", seed, fresh, data));
    }

    @Override
    public PublicKey publicKey() {
      return publicKey;
    }

    @Override
    public byte[] encoded() {
      return withChecksum(seed);
    }
  }
}
