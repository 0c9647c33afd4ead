/**
 * What a node keeps, in the words of its work and of no database.
 *
 * <p>A <em>conversation</em> holds the messages that readers see. A <em>dispatch</em> says that
 * some of them are to go to an <em>audience</em> of peers, and a peer's <em>outbox</em> is its
 * place among the dispatches. An <em>inbox</em> holds what one peer has sent, until it is verified.
 * Bundles are kept in <em>pieces</em> of one conversation each, so that a reader has only its own
 * conversation verified. To <em>publish</em> a piece is to move it from an inbox to its
 * conversation, where it is called a <em>run</em>. A piece that cannot be judged yet is <em>set
 * aside</em>.
 */
package org.splicesig.federation.internal.store;
