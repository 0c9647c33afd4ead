/**
 * Where other modules plug in to the core. An application needs nothing here.
 *
 * <ul>
 *   <li>A {@link org.splicesig.spi.Splicer} chooses which older roots a signature leads back to.
 *   <li>A {@link org.splicesig.spi.Settler} chooses which root signatures a verifying queue checks.
 *       It works on {@link org.splicesig.spi.HeldMessage}s, and never sees the format's bytes.
 *   <li>{@link org.splicesig.spi.NativeProvider} is a service that makes root operations faster.
 *   <li>{@link org.splicesig.spi.KeyFileIo} lets another kind of key have files like the core's.
 * </ul>
 *
 * <p>{@link org.splicesig.spi.NodeUrl} is here so that a node and a client read a URL alike, and
 * {@link org.splicesig.spi.LeastVersion} so that all modules refuse an old library alike.
 */
package org.splicesig.spi;
