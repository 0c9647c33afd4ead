/** The speed of {@code splicesig audit}, and the size of an archive. */
package org.splicesig.benchmarks.audit;
