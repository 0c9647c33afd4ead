/**
 * Signing. {@link org.splicesig.internal.sign.SignEngine} turns messages into signed batches, one
 * step at a time; {@link org.splicesig.internal.sign.SigningQueue} feeds it from many threads. The
 * three modes differ only in the size of a batch, the life of a tree and the {@link
 * org.splicesig.spi.Splicer}.
 */
package org.splicesig.internal.sign;
