package org.splicesig.kms;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.spi.LeastVersion;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.services.kms.KmsClient;

/**
 * Opens a key in AWS KMS: ECDSA on P-256 or P-384, RSA, Ed25519 or ML-DSA. The caller needs {@code
 * kms:GetPublicKey} and {@code kms:Sign}.
 *
 * <pre>{@code
 * SigningKey key = AwsKmsKey.builder("alias/splicesig").region("eu-west-1").open();
 * }</pre>
 *
 * <p>It needs {@code software.amazon.awssdk:kms}, which this library does not bring. Credentials,
 * and whatever else is not set here, come from the SDK's usual places.
 */
public final class AwsKmsKey {
  private final String keyId;
  private @Nullable String region;
  private @Nullable String profile;
  private @Nullable URI endpoint;
  private @Nullable KmsClient client;
  private @Nullable VerifyingKey publicKey;
  private double callsPerSecond = Double.POSITIVE_INFINITY;

  private AwsKmsKey(String keyId) {
    this.keyId = keyId;
  }

  /**
   * Starts with a key's id or ARN, or an alias's name or ARN. An alias is looked up once, by {@link
   * #open}.
   */
  public static AwsKmsKey builder(String keyId) {
    if (!keyId.matches("[\\w:/-]{1,2048}")) {
      throw new IllegalArgumentException(
          "an AWS key is named by its id or ARN, or by alias/NAME or that alias's ARN");
    }
    return new AwsKmsKey(keyId);
  }

  /** Sets the region. By default it is the one in the ARN, if one was given, or else the SDK's. */
  public AwsKmsKey region(String region) {
    if (!region.matches("[a-z0-9-]{1,63}")) {
      throw new IllegalArgumentException("an AWS region is like eu-west-1");
    }
    this.region = region;
    return this;
  }

  /** Takes the credentials from this profile of the AWS configuration, and from nowhere else. */
  public AwsKmsKey profile(String profile) {
    if (profile.isBlank()) {
      throw new IllegalArgumentException("the AWS profile has no name");
    }
    this.profile = profile;
    return this;
  }

  /** Sets the service's URL, such as that of a VPC endpoint. */
  public AwsKmsKey endpoint(URI endpoint) {
    this.endpoint = ServiceUrls.require(endpoint);
    return this;
  }

  /**
   * Uses the application's own client, in place of a region, profile and endpoint. The application
   * closes it, and renews its credentials. Retries that it makes itself are outside the quota.
   */
  @SuppressWarnings("exports") // Whoever has a client reads the SDK's module.
  public AwsKmsKey client(KmsClient client) {
    this.client = requireNonNull(client);
    return this;
  }

  /** Has {@link #open} refuse any other key than this. */
  public AwsKmsKey publicKey(VerifyingKey publicKey) {
    this.publicKey = requireNonNull(publicKey);
    return this;
  }

  /**
   * Spaces the open key's requests evenly, over all its queues and retries. No limit by default.
   */
  public AwsKmsKey maxCallsPerSecond(double calls) {
    this.callsPerSecond = ServiceCalls.requireRate(calls);
    return this;
  }

  /**
   * Fetches the public key, pins the key's ARN, and checks one signature.
   *
   * @throws IOException with the cause in one line, also if the SDK is missing
   * @throws IllegalStateException if a client was given with a region, profile or endpoint
   */
  public SigningKey open() throws IOException {
    try {
      Class.forName("software.amazon.awssdk.services.kms.KmsClient");
    } catch (ClassNotFoundException e) {
      throw new IOException(
          "a key in AWS KMS needs the AWS SDK: add the dependency software.amazon.awssdk:kms", e);
    }
    LeastVersion.require("the AWS SDK", "2.26", () -> AwsRetryStrategy.class);
    if (client != null && (region != null || profile != null || endpoint != null)) {
      throw new IllegalStateException("a client has its own region, profile and endpoint");
    }
    AwsClients clients =
        client != null
            ? AwsClients.borrowing(client)
            : AwsClients.making(region != null ? region : regionOfArn(), profile, endpoint);
    return AwsKms.open(clients, keyId, publicKey, callsPerSecond);
  }

  private @Nullable String regionOfArn() {
    return keyId.matches("arn:[^:]+:kms:[a-z0-9-]+:.+") ? keyId.split(":", 5)[3] : null;
  }
}
