package org.splicesig.spring.internal;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The health indicator, with the classes of Boot 4. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
@ConditionalOnEnabledHealthIndicator("splicesig")
class Boot4HealthConfiguration {
  @Bean
  @ConditionalOnMissingBean(name = "splicesigHealthIndicator")
  HealthIndicator splicesigHealthIndicator(HealthWatch watch) {
    return () -> {
      HealthWatch.Report report = watch.report();
      return Health.status(report.status()).withDetails(report.parts()).build();
    };
  }
}
