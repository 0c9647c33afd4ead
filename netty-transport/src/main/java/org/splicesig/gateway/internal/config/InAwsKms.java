package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.kms.AwsKmsKey;

/** A key in AWS KMS. The SDK reads the process's own environment. */
record InAwsKms(
    String keyId,
    Optional<String> region,
    Optional<String> profile,
    Optional<URI> endpoint,
    double callsPerSecond)
    implements KeySource {
  static InAwsKms read(Section key, double callsPerSecond) throws IOException {
    AwsKmsKey trial = AwsKmsKey.builder("trial");
    return new InAwsKms(
        key.required(
            "key_id",
            "a key's id or ARN, or an alias",
            id -> KeySettings.acceptedBy(AwsKmsKey::builder, id)),
        key.optional(
            "region",
            "a region, such as \"eu-west-1\"",
            region -> KeySettings.acceptedBy(trial::region, region)),
        key.optional(
            "profile", "a profile's name", name -> KeySettings.acceptedBy(trial::profile, name)),
        key.optional(
            "endpoint",
            KeySettings.URL,
            url -> KeySettings.acceptedBy(trial::endpoint, URI.create(url))),
        callsPerSecond);
  }

  @Override
  public String type() {
    return "aws-kms";
  }

  @Override
  public SigningKey open(VerifyingKey publicKey, Map<String, String> environment)
      throws IOException {
    AwsKmsKey key = AwsKmsKey.builder(keyId).publicKey(publicKey).maxCallsPerSecond(callsPerSecond);
    region.ifPresent(key::region);
    profile.ifPresent(key::profile);
    endpoint.ifPresent(key::endpoint);
    return key.open();
  }
}
