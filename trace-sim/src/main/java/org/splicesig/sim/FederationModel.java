package org.splicesig.sim;

import org.jspecify.annotations.Nullable;

/**
 * Who signs a message, who receives it, and when they want it.
 *
 * @param servers the homes that users are dealt to; one of them is observed
 * @param signers the peers that sign what the observed server receives
 * @param onlineSeconds how long users are online before and after each of their messages
 * @param loginForce whether logging in forces what arrived meanwhile
 * @param batchMillis how often a peer signs a batch; null derives it from the key's speed
 * @param otherTraffic messages for other servers in each of a peer's batches
 */
public record FederationModel(
    int servers,
    int signers,
    FanOut fanOut,
    double onlineSeconds,
    boolean loginForce,
    @Nullable Double batchMillis,
    int otherTraffic,
    Hint hint) {
  /** The model of Crosby and Wallach. */
  public static final FederationModel PAPER =
      new FederationModel(8, 65, FanOut.MEMBERS, 60, true, null, 16, Hint.DESTINATION);

  /** Which messages the observed server verifies. */
  public enum FanOut {
    /** Those from elsewhere to a conversation that one of its users ever writes in. */
    MEMBERS,
    /** Every message of the trace, each forced as it arrives. */
    EVERYTHING
  }

  /** Which earlier batch a spliced signature leads back to. */
  public enum Hint {
    /** The last with a message of the same conversation. */
    CONVERSATION,
    /** The last with a message for the same server. */
    DESTINATION,
    /** The one before, whoever it was for. */
    PREVIOUS
  }

  public FederationModel {
    Ranges.check("servers", servers, 1, 1024);
    Ranges.check("signers", signers, 1, 10_000);
    Ranges.check("online", onlineSeconds, 0, 1e8);
    Ranges.checkMillis("batch-ms", batchMillis);
    Ranges.check("other-traffic", otherTraffic, 0, 10_000);
  }

  /** Returns this with another fan-out. */
  public FederationModel with(FanOut other) {
    return new FederationModel(
        servers, signers, other, onlineSeconds, loginForce, batchMillis, otherTraffic, hint);
  }

  /** Returns this with another hint. */
  public FederationModel with(Hint other) {
    return new FederationModel(
        servers, signers, fanOut, onlineSeconds, loginForce, batchMillis, otherTraffic, other);
  }
}
