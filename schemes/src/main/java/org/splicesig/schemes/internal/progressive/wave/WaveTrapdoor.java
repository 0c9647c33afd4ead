package org.splicesig.schemes.internal.progressive.wave;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.schemes.internal.progressive.linear.SeededBytes;
import org.splicesig.schemes.internal.progressive.linear.Trapdoor;

/**
 * A Wave private key: a generalised (U, U+V) code whose positions are shuffled. Knowing the pairs,
 * the signer decodes in V first, and then chooses most of u so that both trits of a pair are not
 * zero. That reaches weights which decoding in a random code does not.
 *
 * <p>Signing is not constant-time. It matches the {@link PairCounts} of a uniform word, in place of
 * the rejection tables of Wave's authors, and there is no proof that its output hides the key.
 */
final class WaveTrapdoor implements Trapdoor<long[]> {
  /** At full size about one draw in 50 fits in V, and one in 200 in U. */
  private static final int MAX_DRAWS = 10_000;

  private final WaveParameters parameters;
  private final TritMatrix checksU;
  private final TritMatrix checksV;
  private final Mixing[] mixings;

  /** Where a signature stores the x of pair i, at 2i, and its y, at 2i + 1. */
  private final int[] slots;

  private final WaveMatrix publicMatrix;

  WaveTrapdoor(WaveParameters parameters, SeededBytes coins) {
    this.parameters = parameters;
    checksU = randomChecks(parameters.half(), parameters.dimensionU(), coins);
    checksV = randomChecks(parameters.half(), parameters.dimensionV(), coins);
    mixings = new Mixing[parameters.half()];
    Arrays.setAll(mixings, pair -> Mixing.random(coins));

    TritMatrix checks = pairedChecks();
    int[] order = coins.permutation(parameters.length());
    int[] pivots = checks.reduce(order);
    int[] columns =
        IntStream.concat(IntStream.of(pivots), IntStream.of(order)).distinct().toArray();
    slots = new int[columns.length];
    for (int position = 0; position < columns.length; position++) {
      slots[columns[position]] = parameters.slot(position);
    }
    TritMatrix tail = new TritMatrix(checks.rows, parameters.tailLongs());
    for (int row = 0; row < tail.rows; row++) {
      for (int i = 0; i < parameters.dimension(); i++) {
        tail.set(row, i, checks.get(row, columns[checks.rows + i]));
      }
    }
    publicMatrix = new WaveMatrix(parameters, tail);
  }

  /** Returns a random code's parity checks, in systematic form so that they are independent. */
  private static TritMatrix randomChecks(int length, int dimension, SeededBytes coins) {
    TritMatrix checks = new TritMatrix(length - dimension, Trits.longs(length));
    for (int row = 0; row < checks.rows; row++) {
      checks.put(row, Trits.random(dimension, coins));
      checks.set(row, dimension + row, 1);
    }
    return checks;
  }

  /** Returns the checks of U and of V as checks on the pairs (x, y). */
  private TritMatrix pairedChecks() {
    TritMatrix checks = new TritMatrix(parameters.rows(), Trits.longs(parameters.length()));
    for (int row = 0; row < checks.rows; row++) {
      boolean ofU = row < checksU.rows;
      for (int pair = 0; pair < mixings.length; pair++) {
        Mixing mixing = mixings[pair];
        int entry = ofU ? checksU.get(row, pair) : checksV.get(row - checksU.rows, pair);
        checks.set(row, 2 * pair, ofU ? mixing.u(entry, 0) : mixing.v(entry, 0));
        checks.set(row, 2 * pair + 1, ofU ? mixing.u(0, entry) : mixing.v(0, entry));
      }
    }
    return checks;
  }

  @Override
  public WaveMatrix publicMatrix() {
    return publicMatrix;
  }

  @Override
  public byte[] sign(byte[] data, SeededBytes coins) {
    byte[] salt = coins.bytes(WaveParameters.SALT_BYTES);
    return WaveMatrix.signature(salt, preimage(publicMatrix.hash(salt, data), coins));
  }

  /** Returns a word of the right weight that the public matrix takes to the syndrome. */
  long[] preimage(long[] syndrome, SeededBytes coins) {
    // The public matrix starts with the identity, so the syndrome, padded, is one solution.
    long[] word = Arrays.copyOf(syndrome, parameters.headLongs() + parameters.tailLongs());
    long[] memberU = new long[checksU.stride];
    long[] memberV = new long[checksV.stride];
    split(word, memberU, memberV);
    while (true) {
      PairCounts shape = PairCounts.ofUniformWord(parameters, coins);
      long[] v = decodeV(memberV, shape, coins);
      long[] u = v == null ? null : decodeU(memberU, v, shape, coins);
      if (v != null && u != null) {
        for (int pair = 0; pair < mixings.length; pair++) {
          int tritU = Trits.get(u, 0, pair);
          int tritV = Trits.get(v, 0, pair);
          Trits.set(word, 0, slots[2 * pair], mixings[pair].x(tritU, tritV));
          Trits.set(word, 0, slots[2 * pair + 1], mixings[pair].y(tritU, tritV));
        }
        return word;
      }
    }
  }

  private long @Nullable [] decodeV(long[] member, PairCounts shape, SeededBytes coins) {
    int[] order = coins.permutation(parameters.half());
    int loose = checksV.rows + parameters.gap();
    // Two thirds of the loose trits will not be zero; the picked ones make up the weight.
    int end = Math.min(order.length, loose + shape.weightV() - 2 * loose / 3);
    long[] picked = new long[member.length];
    for (int i = loose; i < end; i++) {
      Trits.set(picked, 0, order[i], 1 + coins.below(2));
    }
    Coset coset = new Coset(checksV, member, order, loose);
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
      long[] v = coset.draw(picked, coins);
      if (Trits.weight(v) == shape.weightV()) {
        return v;
      }
    }
    return null;
  }

  private long @Nullable [] decodeU(long[] member, long[] v, PairCounts shape, SeededBytes coins) {
    int loose = checksU.rows + parameters.gap();
    // A loose pair whose v is zero comes out empty one time in three.
    int[] order = looseFirst(v, Math.min(loose, 3 * shape.empty()), loose, coins);
    long[] picked = new long[member.length];
    for (int pair = 0; pair < mixings.length; pair++) {
      Trits.set(picked, 0, pair, mixings[pair].fill(Trits.get(v, 0, pair), coins));
    }
    Coset coset = new Coset(checksU, member, order, loose);
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
      long[] u = coset.draw(picked, coins);
      if (shapeOf(u, v).equals(shape)) {
        return u;
      }
    }
    return null;
  }

  /** Returns the pairs in a random order whose first {@code loose} hold so many with v zero. */
  private int[] looseFirst(long[] v, int zeroV, int loose, SeededBytes coins) {
    int[] order = new int[mixings.length];
    int[] wanted = {zeroV, loose - zeroV};
    int front = 0;
    int back = order.length;
    for (int pair : coins.permutation(order.length)) {
      int kind = Trits.get(v, 0, pair) == 0 ? 0 : 1;
      order[wanted[kind]-- > 0 ? front++ : --back] = pair;
    }
    return order;
  }

  /** Returns the shape of a signature's word. */
  PairCounts shapeOf(long[] word) {
    long[] u = new long[checksU.stride];
    long[] v = new long[checksV.stride];
    split(word, u, v);
    return shapeOf(u, v);
  }

  private PairCounts shapeOf(long[] u, long[] v) {
    int[] byZeros = new int[3];
    for (int pair = 0; pair < mixings.length; pair++) {
      byZeros[mixings[pair].zeros(Trits.get(u, 0, pair), Trits.get(v, 0, pair))]++;
    }
    return new PairCounts(byZeros[2], byZeros[1], Trits.weight(v));
  }

  private void split(long[] word, long[] u, long[] v) {
    for (int pair = 0; pair < mixings.length; pair++) {
      int x = Trits.get(word, 0, slots[2 * pair]);
      int y = Trits.get(word, 0, slots[2 * pair + 1]);
      Trits.set(u, 0, pair, mixings[pair].u(x, y));
      Trits.set(v, 0, pair, mixings[pair].v(x, y));
    }
  }
}
