package org.splicesig.sim.internal.model;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import org.splicesig.SpliceHint;
import org.splicesig.sim.FederationModel;

/** Splice hints for a message that has one destination. */
final class Hints {
  private static final List<SpliceHint> ONE_SERVER = List.of(SpliceHint.of(0));

  private Hints() {}

  static List<SpliceHint> of(FederationModel.Hint kind, long room) {
    return switch (kind) {
      case CONVERSATION -> List.of(SpliceHint.of(HashCommon.mix(room)));
      case DESTINATION -> ONE_SERVER;
      case PREVIOUS -> List.of();
    };
  }
}
