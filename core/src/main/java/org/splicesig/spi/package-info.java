/**
 * Where other modules plug in to the core. An application needs nothing here.
 *
 * <ul>
 *   <li>A {@link org.splicesig.spi.Splicer} chooses which older roots a signature leads back to.
 *   <li>A {@link org.splicesig.spi.Settler} chooses which root signatures a verifying queue checks.
 *       It works on {@link org.splicesig.spi.HeldMessage}s, and never sees the format's bytes.
 * </ul>
 */
package org.splicesig.spi;
