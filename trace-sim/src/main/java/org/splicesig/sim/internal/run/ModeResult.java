package org.splicesig.sim.internal.run;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.splicesig.splice.SigningMode;

/** One mode's replay. */
public record ModeResult(SigningMode mode, SigningResult signing, VerifyingResult verifying) {
  public static final String HOW_TO_ADD_LOAD = "try more --seconds, fewer --servers or less --loss";

  /** Returns why the run cannot show that a mode keeps up, if a queue had nothing to do. */
  public Optional<String> untested() {
    if (signing.messages() == 0) {
      return Optional.of("signed nothing");
    }
    return verifying.verified() == 0 ? Optional.of("verified nothing") : Optional.empty();
  }

  public boolean keepsUp() {
    return untested().isEmpty() && overloadBeganS().isEmpty();
  }

  /** Returns when the first of the two queues was overloaded, in seconds. */
  public Optional<Double> overloadBeganS() {
    return Stream.of(signing.service(), verifying.service())
        .flatMap(service -> Stream.ofNullable(service.overloadBeganS()))
        .min(Comparator.naturalOrder());
  }
}
