/**
 * ECDSA signatures that carry the slopes of their check, so that it needs no inversion.
 *
 * <p>{@link PointClaim} turns a signature (r, s) into a sum of four points with half-length
 * factors, which must vanish. {@link PointAdditions} lays out the additions that compute the sum. A
 * {@link Variant} writes them into the signature and checks them: {@link FastVariant} exactly, in
 * the curve's field, and {@link ProgressiveVariant} modulo secret primes.
 */
package org.splicesig.schemes.internal.progressive.ecdsa;
