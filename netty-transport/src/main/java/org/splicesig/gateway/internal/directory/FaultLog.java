package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.federation.model.FederationException;

/** What a repeating task could not do the last time that it tried. Each change is logged once. */
public final class FaultLog {
  private static final Logger LOG = LoggerFactory.getLogger(FaultLog.class);

  public interface Step {
    void run() throws IOException;
  }

  private final Map<String, String> causes = new ConcurrentHashMap<>();

  /** Runs {@code step}, and returns whether it worked. */
  public boolean attempt(String what, Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      String cause =
          (e instanceof IOException || e instanceof FederationException) && e.getMessage() != null
              ? e.getMessage()
              : "" + e;
      if (!cause.equals(causes.put(what, cause))) {
        LOG.error("{} cannot be used, so what was there before stays: {}", what, cause);
      }
      return false;
    }
    if (causes.remove(what) != null) {
      LOG.info("{} can be used again", what);
    }
    return true;
  }

  public List<String> causes() {
    return causes.values().stream().sorted().toList();
  }
}
