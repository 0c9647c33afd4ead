package org.splicesig.federation.internal.link;

import java.util.List;
import java.util.function.Function;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.trust.Roster;

/** What stands between a link's batches and the write that stores them. It blocks. */
public interface Arrivals {
  /**
   * Gives the batches to {@code write} once, perhaps with their evidence as of {@code roster}, and
   * returns those that it has declined.
   */
  List<Store.Declined> receive(
      String peer,
      List<Store.Received> batches,
      Roster roster,
      Function<List<Store.Received>, Store.Intake> write);
}
