package org.splicesig.gateway.internal.directory;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.federation.model.Contexts;

/**
 * The origins whose messages a command has asked to free, and which the store has yet to hear of.
 */
record Purges(List<String> origins) {
  static final Purges NONE = new Purges(List.of());

  Purges {
    origins = ImmutableSortedSet.copyOf(Lists.transform(origins, Contexts::origin)).asList();
  }

  Purges with(String origin) {
    return new Purges(Stream.concat(origins.stream(), Stream.of(origin)).toList());
  }

  Purges without(Purges done) {
    return new Purges(origins.stream().filter(origin -> !done.has(origin)).toList());
  }

  boolean has(String origin) {
    return origins.contains(origin);
  }
}
