package org.splicesig.schemes.internal.progressive.wave;

import org.splicesig.schemes.internal.progressive.linear.SeededBytes;

/**
 * How one position of U and V becomes a pair of a signature's trits: (x, y) = (au + bv, cu + dv).
 * The determinant is 1, and neither a nor c is zero.
 */
record Mixing(int a, int b, int c, int d) {
  static Mixing random(SeededBytes coins) {
    int a = 1 + coins.below(2);
    int b = coins.below(3);
    int c = 1 + coins.below(2);
    return new Mixing(a, b, c, a * (1 + b * c) % 3);
  }

  int x(int u, int v) {
    return (a * u + b * v) % 3;
  }

  int y(int u, int v) {
    return (c * u + d * v) % 3;
  }

  int u(int x, int y) {
    return (d * x + 2 * b * y) % 3;
  }

  int v(int x, int y) {
    return (2 * c * x + a * y) % 3;
  }

  /** Returns how many of the pair are zero: 0 or 2 if v is zero, and otherwise 0 or 1. */
  int zeros(int u, int v) {
    return (x(u, v) == 0 ? 1 : 0) + (y(u, v) == 0 ? 1 : 0);
  }

  /** Returns a uniform u among those that leave no zero in the pair. There is always one. */
  int fill(int v, SeededBytes coins) {
    while (true) {
      int u = coins.below(3);
      if (zeros(u, v) == 0) {
        return u;
      }
    }
  }
}
