package org.splicesig.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;
import static org.splicesig.spring.Applications.A;
import static org.splicesig.spring.Applications.HELLO;
import static org.splicesig.spring.Applications.sign;
import static org.splicesig.spring.Applications.verify;
import static org.splicesig.spring.Applications.withNoNode;
import static org.splicesig.spring.Applications.withNodeIn;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.federation.Node;
import org.springframework.boot.actuate.autoconfigure.context.properties.ConfigurationPropertiesReportEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.env.EnvironmentEndpointAutoConfiguration;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.actuate.env.EnvironmentEndpoint;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** With Boot 3's actuator. The example's test also runs on Boot 4's. */
class ActuatorTest {
  private static final String INDICATOR = "splicesigHealthIndicator";

  private final AtomicReference<Runnable> beforeSigning = new AtomicReference<>(() -> {});
  private final SigningKey key =
      SigningKey.of(
          data -> {
            beforeSigning.get().run();
            return A.signer().sign(data);
          },
          A.verifyingKey());
  @TempDir Path dir;

  @Test
  void healthFollowsTheKeyAndQuotesNoCause() {
    withNodeIn(dir)
        .withBean(SigningKey.class, () -> key)
        .run(
            app -> {
              HealthIndicator indicator = app.getBean(INDICATOR, HealthIndicator.class);
              var room = app.getBean(Node.class).conversation("room-7");
              SignQueue signer = app.getBean(SignQueue.class);
              assertThat(indicator.health().getStatus().getCode()).isEqualTo("UP");

              beforeSigning.set(
                  () -> {
                    throw new IllegalStateException("the token hunter2 is refused");
                  });
              assertThatException()
                  .isThrownBy(room.append(HELLO, "a.example").toCompletableFuture()::join);
              assertThatException().isThrownBy(() -> sign(signer));
              Health health = indicator.health();
              assertThat(health.getStatus().getCode()).isEqualTo("DOWN");
              assertThat(health.getDetails())
                  .containsOnly(
                      entry("node", "up"),
                      entry("key", "failing"),
                      entry("store", "up"),
                      entry("signer", "failing"),
                      entry("verifier", "up"));

              beforeSigning.set(() -> {});
              sign(signer);
              await()
                  .atMost(Duration.ofMinutes(2))
                  .ignoreExceptions()
                  .until(
                      () -> {
                        room.append(HELLO, "a.example").toCompletableFuture().join();
                        return indicator.health().getStatus().getCode().equals("UP");
                      });
            });
  }

  @Test
  void anErrorMarksTheApplicationAsBroken() {
    withNoNode()
        .withConfiguration(AutoConfigurations.of(ApplicationAvailabilityAutoConfiguration.class))
        .withBean(SigningKey.class, () -> key)
        .run(
            app -> {
              var availability = app.getBean(ApplicationAvailability.class);
              assertThat(availability.getState(LivenessState.class)).isNull();
              beforeSigning.set(
                  () -> {
                    throw new OutOfMemoryError("for the test");
                  });
              assertThatException().isThrownBy(() -> sign(app.getBean(SignQueue.class)));
              await()
                  .atMost(Duration.ofMinutes(2))
                  .until(() -> availability.getState(LivenessState.class) == LivenessState.BROKEN);
              assertThat(app.getBean(INDICATOR, HealthIndicator.class).health().getDetails())
                  .containsEntry("signer", "ended");
            });
  }

  @Test
  void thereIsNoIndicatorIfItIsTurnedOffOrThereIsNoActuator() {
    withNoNode()
        .withPropertyValues("management.health.splicesig.enabled=false")
        .run(app -> assertThat(app).doesNotHaveBean(INDICATOR));
    withNoNode()
        .withClassLoader(
            new FilteredClassLoader(
                "org.springframework.boot.actuate", "org.springframework.boot.health"))
        .run(app -> assertThat(app).hasSingleBean(SignQueue.class).doesNotHaveBean(INDICATOR));
  }

  @Test
  void theMetersCountTheNodeAndTheQueuesApart() {
    var registry = new SimpleMeterRegistry();
    withNodeIn(dir)
        .withBean(MeterRegistry.class, () -> registry)
        .run(
            app -> {
              app.getBean(MeterBinder.class).bindTo(registry);
              sign(app.getBean(SignQueue.class));
              verify(app, sign(app.getBean(SignQueue.class)));
              assertThat(registry.get("splicesig.signer.signed").functionCounter().count())
                  .isEqualTo(2);
              assertThat(registry.get("splicesig.verifier.valid").functionCounter().count())
                  .isOne();
              assertThat(registry.get("splicesig.messages.signed").functionCounter().count())
                  .isZero();
            });
  }

  @Test
  void secretsStayHiddenWhereValuesAreShown() {
    var variables =
        new SystemEnvironmentPropertySource(
            "test-systemEnvironment", Map.of("SPLICESIG_KEY_PASSWORD", "hunter2"));
    withNoNode()
        .withInitializer(app -> app.getEnvironment().getPropertySources().addFirst(variables))
        .withConfiguration(
            AutoConfigurations.of(
                EnvironmentEndpointAutoConfiguration.class,
                ConfigurationPropertiesReportEndpointAutoConfiguration.class))
        .withPropertyValues(
            "splicesig.links.proxy=http://a:hunter2@127.0.0.1:1",
            "management.endpoints.web.exposure.include=*",
            "management.endpoint.env.show-values=always",
            "management.endpoint.configprops.show-values=always")
        .run(
            app -> {
              Object[] answers = {
                app.getBean(EnvironmentEndpoint.class).environment("(?i).*splicesig.*"),
                app.getBean(ConfigurationPropertiesReportEndpoint.class).configurationProperties()
              };
              for (Object answer : answers) {
                assertThat(new ObjectMapper().writeValueAsString(answer))
                    .contains("a.example", "******")
                    .doesNotContain("hunter2", "PRIVATE KEY");
              }
            });
  }
}
