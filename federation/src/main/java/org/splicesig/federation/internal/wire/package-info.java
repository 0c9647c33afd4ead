/** The frames of {@code federation.proto} as values and as bytes. Every decoder is bounded. */
package org.splicesig.federation.internal.wire;
