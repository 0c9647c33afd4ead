package org.splicesig.spring.internal;

import org.springframework.context.annotation.ImportSelector;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Imports the actuator's parts by name. Spring then reads their conditions without loading them,
 * which would fail for the health of the other version of Boot.
 */
public final class ActuatorImports implements ImportSelector {
  @Override
  public String[] selectImports(AnnotationMetadata importer) {
    String prefix = getClass().getPackageName() + ".";
    return new String[] {
      prefix + "Boot3HealthConfiguration",
      prefix + "Boot4HealthConfiguration",
      prefix + "SecretsConfiguration"
    };
  }
}
