/**
 * Whom a node trusts, and its own past keys, as immutable values.
 *
 * <p>An operator <em>pins</em> a peer's key. When an origin changes its key, the old one signs an
 * <em>endorsement</em> of the new, so peers follow by themselves, and the old key is
 * <em>retired</em>: what it signed stays valid. A <em>revocation</em>, by the operator or by a
 * later key, makes all that a key signed invalid for good. {@link
 * org.splicesig.federation.trust.KeyLineage} works out from these how each key stands.
 */
package org.splicesig.federation.trust;
