package org.splicesig.schemes.internal.ffs;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.splicesig.schemes.internal.key.Scheme;
import org.splicesig.schemes.internal.number.Modulus;

/** Checks FFS and eFFS signatures, in full or a level at a time. */
public final class FfsPublicKey implements Scheme.Public {
  private final Rounds rounds;
  private final Modulus n;
  private final ChallengeMultiplier v;
  private final byte[] encoded;

  FfsPublicKey(Rounds rounds, Modulus n, ChallengeMultiplier v, byte[] encoded) {
    this.rounds = rounds;
    this.n = n;
    this.v = v;
    this.encoded = encoded;
  }

  /** Returns the level of a full check. A signature that carries no commitments has only that. */
  public int levels() {
    return 1 + rounds.carried();
  }

  /** Returns the number of challenge bits that each level holds a forger to. */
  public int bitsPerLevel() {
    return rounds.k() * rounds.t() / levels();
  }

  @Override
  public boolean verify(byte[] data, byte[] signature) {
    return firstLevel(data, signature).filter(rest -> rest.passes(1, levels())).isPresent();
  }

  /**
   * Checks the range of every number, then the rounds whose commitments are not carried, and the
   * hash. Returns what is left to check, or nothing if the signature has failed already.
   */
  public Optional<LaterLevels> firstLevel(byte[] data, byte[] signature) {
    if (signature.length != rounds.signatureBytes(n)) {
      return Optional.empty();
    }
    ByteBuffer in = ByteBuffer.wrap(signature);
    byte[] challenge = new byte[rounds.challengeBytes()];
    in.get(challenge);
    List<BigInteger> responses = read(in, rounds.t());
    List<BigInteger> carried = read(in, rounds.carried());
    if (!responses.stream().allMatch(n::inLowerHalf) || !carried.stream().allMatch(n::inRange)) {
      return Optional.empty();
    }
    List<BigInteger> commitments = new ArrayList<>();
    for (int round = 0; round < rounds.t() - carried.size(); round++) {
      commitments.add(commitment(responses, challenge, round));
    }
    commitments.addAll(carried);
    return Arrays.equals(challenge, rounds.challenge(n, commitments, data))
        ? Optional.of(
            (from, to) ->
                IntStream.range(from, to)
                    .allMatch(i -> commitment(responses, challenge, i).equals(commitments.get(i))))
        : Optional.empty();
  }

  /** A signature that has passed level 1. Immutable, and holds none of the caller's arrays. */
  public interface LaterLevels {
    /** Checks the levels above {@code from}, up to and including {@code to}. */
    boolean passes(int from, int to);
  }

  private List<BigInteger> read(ByteBuffer in, int count) {
    return IntStream.range(0, count).mapToObj(i -> n.readUnchecked(in)).toList();
  }

  private BigInteger commitment(List<BigInteger> responses, byte[] challenge, int round) {
    return v.times(n.square(responses.get(round)), rounds.part(challenge, round));
  }

  @Override
  public byte[] encoded() {
    return encoded.clone();
  }
}
