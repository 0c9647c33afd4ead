package org.splicesig.sim.internal.model;

import java.util.List;
import org.splicesig.Message;
import org.splicesig.SpliceHint;

/**
 * A message that a user has written and nobody has signed yet.
 *
 * @param signer the peer that will sign it, if it is on its way in
 * @param room its conversation, told apart from the same one in other copies
 * @param wanted whether it is forced on arrival, whoever is online
 */
public record Post(
    long time, int signer, long room, int bytes, boolean wanted, List<SpliceHint> hints) {
  /** Returns a message of the right size. A trace has no contents, and salts make leaves differ. */
  public Message message() {
    return Message.of(new byte[bytes], Long.toHexString(room));
  }
}
