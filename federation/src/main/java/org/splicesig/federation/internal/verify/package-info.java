/**
 * Verifying, as late and as little as possible. What links have brought waits in the inboxes until
 * a reader wants it or it has waited long enough, so that one root check settles many batches.
 *
 * <p>The work is done in <em>rounds</em>. A round takes one peer's oldest pieces, judges them, and
 * moves them out of its inbox in one transaction, so a crash leaves each either waiting or
 * published. A peer's rounds take turns, which keeps its order. Different peers' run side by side.
 */
package org.splicesig.federation.internal.verify;
