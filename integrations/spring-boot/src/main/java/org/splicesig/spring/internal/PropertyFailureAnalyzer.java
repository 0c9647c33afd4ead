package org.splicesig.spring.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Reports a failed start in one line. It comes before Boot's own report of an unknown property,
 * which would print the value of a misspelt password.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class PropertyFailureAnalyzer extends AbstractFailureAnalyzer<Throwable> {
  private static final String ACTION =
      "Correct the application's properties. splicesig's docs/spring-boot.md lists them all.";

  @Override
  protected @Nullable FailureAnalysis analyze(Throwable failure, Throwable unused) {
    PropertyException wrong = findCause(failure, PropertyException.class);
    if (wrong != null) {
      return new FailureAnalysis(String.valueOf(wrong.getMessage()), ACTION, wrong);
    }
    var unbound = findCause(failure, UnboundConfigurationPropertiesException.class);
    if (unbound == null) {
      return null;
    }
    List<String> ours =
        unbound.getUnboundProperties().stream()
            .map(property -> property.getName().toString())
            .filter(name -> name.startsWith("splicesig."))
            .toList();
    return ours.isEmpty()
        ? null
        : new FailureAnalysis(String.join(", ", ours) + ": no such property", ACTION, unbound);
  }
}
