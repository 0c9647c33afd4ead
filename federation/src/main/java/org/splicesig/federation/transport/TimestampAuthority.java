package org.splicesig.federation.transport;

import java.io.IOException;

/**
 * Carries requests to an RFC 3161 authority. The node calls it from one thread, which may block.
 */
public interface TimestampAuthority {
  /**
   * Returns the authority's reply to a request, both in DER, within a bounded time. The node checks
   * the reply, and tries again later after any failure.
   */
  byte[] stamp(byte[] request) throws IOException;
}
