package org.splicesig.benchmarks.federation;

import com.google.common.io.Closer;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Runs the soaks of docs/federation.md. The arguments name those to run; none is those that need no
 * database.
 */
public final class Soak {
  private static final List<String> PARTS = List.of("memory", "relay", "cluster");

  private Soak() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, Integer> options = new HashMap<>(Map.of("--minutes", 10, "--seed", 1));
    List<String> chosen = new ArrayList<>();
    for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      if (PARTS.contains(argument)) {
        chosen.add(argument);
        continue;
      }
      Integer value = rest.hasNext() ? Ints.tryParse(rest.next()) : null;
      if (value == null || value < 1 || options.replace(argument, value) == null) {
        System.err.println(
            "usage: benchmarks/soak [memory] [relay] [cluster] [--minutes N] [--seed S], each from 1");
        System.exit(2);
      }
    }
    Duration length = Duration.ofMinutes(options.getOrDefault("--minutes", 0));
    boolean passed = true;
    for (String part : chosen.isEmpty() ? PARTS.subList(0, 2) : chosen) {
      var random = new SplittableRandom(options.getOrDefault("--seed", 0));
      try (Closer closer = Closer.create()) {
        passed &=
            switch (part) {
              case "relay" -> RelaySoak.run(closer, length, random);
              case "cluster" -> ClusterSoak.run(closer, length, random);
              default -> new MemorySoak(closer).run(length, random);
            };
      }
    }
    System.exit(passed ? 0 : 1);
  }
}
