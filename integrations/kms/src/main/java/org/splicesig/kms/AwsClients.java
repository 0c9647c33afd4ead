package org.splicesig.kms;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.net.URI;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.KmsClientBuilder;

/**
 * Holds the SDK's client. The SDK renews a role's credentials, but reads those in a file only once,
 * so a client whose credentials were refused is replaced.
 */
final class AwsClients {
  private final Supplier<KmsClient> make;
  private final Consumer<KmsClient> close;

  @GuardedBy("this")
  private @Nullable KmsClient current;

  private AwsClients(Supplier<KmsClient> make, Consumer<KmsClient> close) {
    this.make = make;
    this.close = close;
  }

  static AwsClients borrowing(KmsClient client) {
    return new AwsClients(() -> client, borrowed -> {});
  }

  static AwsClients making(
      @Nullable String region, @Nullable String profile, @Nullable URI endpoint) {
    return new AwsClients(() -> make(region, profile, endpoint), KmsClient::close);
  }

  synchronized KmsClient get() {
    if (current == null) {
      current = make.get();
    }
    return current;
  }

  /** Lets the client go. The next request makes another. */
  synchronized void drop() {
    if (current != null) {
      close.accept(current);
      current = null;
    }
  }

  private static KmsClient make(
      @Nullable String region, @Nullable String profile, @Nullable URI endpoint) {
    KmsClientBuilder builder =
        KmsClient.builder()
            // A provider of its own: the SDK's shared one would keep what it has read.
            .credentialsProvider(
                profile == null
                    ? DefaultCredentialsProvider.builder().build()
                    : ProfileCredentialsProvider.create(profile))
            .overrideConfiguration(
                settings ->
                    settings
                        .defaultProfileName(profile)
                        .apiCallAttemptTimeout(ServiceCalls.REQUEST_TIMEOUT)
                        // ServiceCalls tries again, within the quota.
                        .retryStrategy(AwsRetryStrategy.doNotRetry()));
    if (region != null) {
      builder.region(Region.of(region));
    }
    if (endpoint != null) {
      builder.endpointOverride(endpoint);
    }
    return builder.build();
  }
}
