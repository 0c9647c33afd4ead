package org.splicesig.gateway.internal.api;

import org.splicesig.federation.model.FederationException;
import org.splicesig.netty.internal.http.Problem;

/** Gives each of the node's reasons its HTTP status. */
final class Refusals {
  private Refusals() {}

  static Problem of(FederationException refusal) {
    String cause = String.valueOf(refusal.getMessage());
    return switch (refusal.reason()) {
      case UNKNOWN_PEER -> new Problem(400, cause + "; see 'splicesig peer add'");
      case WRONG_CURSOR, WRONG_DESTINATIONS, BAD_MEMBERS -> new Problem(400, cause);
      case UNKNOWN_MESSAGE -> new Problem(404, cause);
      case NOT_SHARED, NOT_A_MEMBER -> new Problem(403, cause);
      case IS_CONVERSATION ->
          new Problem(
              403, cause + ", which needs the scope send; see 'splicesig peer add --prefix'");
      case ID_REUSED -> new Problem(409, cause);
      case CURSOR_EXPIRED, ERASED -> new Problem(410, cause);
      case BUSY -> Problem.unavailable(cause);
      // These causes name files, or hold what a command printed, so they are for monitors.
      case KEY_FAILING -> Problem.unavailable("the key is failing; /v1/status has the cause");
      case STORE_FAILING ->
          Problem.unavailable(
              "the disk is full or failing, or the database is away; /v1/status has the cause");
      case CLOSED -> Problem.unavailable("the gateway is shutting down");
    };
  }
}
