/**
 * The federation protocol: its frames, and the state machine of each end of a link. Nothing here
 * has a thread, a clock, a socket or a database; the ends reach those through {@code FrameSink},
 * {@code Credentials}, {@code PeerOutbox} and {@code PeerInbox}.
 */
package org.splicesig.federation.internal.link.protocol;
