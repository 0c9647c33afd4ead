package org.splicesig.schemes.internal.ffs;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;
import java.util.List;
import org.splicesig.schemes.internal.number.Bytestrings;
import org.splicesig.schemes.internal.number.Modulus;

/**
 * Full-size factors in groups of w, with the product of every subset of each group. A challenge
 * then costs at most k/w products, and the table holds (2^w - 1)k/w numbers. With w = 1 it is just
 * the factors.
 */
final class ProductTable implements ChallengeMultiplier {
  private final Modulus modulus;
  private final int width;
  private final BigInteger[][] products;

  ProductTable(Modulus modulus, List<BigInteger> factors, int width) {
    checkArgument(width == 1 || width == 4 || width == 8, "a table has 1, 4 or 8 bits");
    this.modulus = modulus;
    this.width = width;
    products = new BigInteger[factors.size() / width][1 << width];
    for (int group = 0; group < products.length; group++) {
      BigInteger[] row = products[group];
      row[0] = BigInteger.ONE;
      for (int subset = 1; subset < row.length; subset++) {
        BigInteger first = factors.get(group * width + Integer.numberOfTrailingZeros(subset));
        row[subset] = modulus.multiply(first, row[subset & (subset - 1)]);
      }
    }
  }

  @Override
  public BigInteger times(BigInteger start, byte[] challenge) {
    BigInteger product = start;
    for (int group = 0; group < products.length; group++) {
      int subset = Bytestrings.chunk(challenge, group, width);
      if (subset != 0) {
        product = modulus.multiply(product, products[group][subset]);
      }
    }
    return product;
  }
}
