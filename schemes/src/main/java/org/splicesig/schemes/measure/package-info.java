/**
 * Times the research schemes, for the command, the simulator and the JMH benchmarks. It may change
 * in any release.
 *
 * <ul>
 *   <li>{@link org.splicesig.schemes.measure.SchemeComparison} times signing and verifying beside
 *       standard algorithms.
 *   <li>{@link org.splicesig.schemes.measure.CheckTimes} times a progressive check beside the plain
 *       one, on {@link org.splicesig.schemes.measure.SampleSignatures}.
 * </ul>
 */
package org.splicesig.schemes.measure;
