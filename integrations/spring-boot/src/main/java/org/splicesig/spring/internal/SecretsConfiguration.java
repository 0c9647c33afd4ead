package org.splicesig.spring.internal;

import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Hides the key and the passwords from the actuator, even where it is told to show values. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(SanitizingFunction.class)
class SecretsConfiguration {
  /** As a property or as a variable of the environment. */
  private static final Pattern SECRET =
      Pattern.compile("(?i)splicesig[._](key[._](pem|password)|links[._]proxy)");

  @Bean
  SanitizingFunction splicesigSanitizingFunction() {
    return data -> SECRET.matcher(data.getKey()).find() ? data.withSanitizedValue() : data;
  }
}
