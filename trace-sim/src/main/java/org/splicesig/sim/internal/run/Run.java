package org.splicesig.sim.internal.run;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.splicesig.splice.SigningMode;

/** One mode's replay. */
public record Run(SigningMode mode, Signing signing, Verifying verifying) {
  /** Returns when the first of the two queues was overloaded, in seconds. */
  public Optional<Double> overloadBeganS() {
    return Stream.of(signing.service(), verifying.service())
        .flatMap(service -> Stream.ofNullable(service.overloadBeganS()))
        .min(Comparator.naturalOrder());
  }
}
