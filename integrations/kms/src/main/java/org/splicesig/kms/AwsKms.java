package org.splicesig.kms;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.kms.ServiceFault.Remedy;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.GetPublicKeyResponse;
import software.amazon.awssdk.services.kms.model.MessageType;
import software.amazon.awssdk.services.kms.model.SignRequest;

/** AWS KMS's GetPublicKey and Sign. */
final class AwsKms extends KeyService {
  /** The texts of these are left out: one of them quotes the request, with its session token. */
  private static final Set<String> REFUSED_CREDENTIALS =
      Set.of(
          "ExpiredToken",
          "ExpiredTokenException",
          "IncompleteSignature",
          "IncompleteSignatureException",
          "InvalidClientTokenId",
          "InvalidSignatureException",
          "SignatureDoesNotMatch",
          "UnrecognizedClientException");

  private final AwsClients clients;
  private final String keyId;
  private final @Nullable VerifyingKey expected;

  private AwsKms(AwsClients clients, String keyId, @Nullable VerifyingKey expected) {
    this.clients = clients;
    this.keyId = keyId;
    this.expected = expected;
  }

  static SigningKey open(
      AwsClients clients, String keyId, @Nullable VerifyingKey expected, double callsPerSecond)
      throws IOException {
    try {
      return new AwsKms(clients, keyId, expected).open(callsPerSecond);
    } catch (IOException e) {
      clients.drop();
      throw e;
    }
  }

  @Override
  PinnedKey fetch() throws ServiceFault, InterruptedException {
    GetPublicKeyResponse answer = ask(kms -> kms.getPublicKey(request -> request.keyId(keyId)));
    String arn = answer.keyId();
    if (arn == null || answer.publicKey() == null) {
      throw unusable("the answer lacks its ARN or its public key");
    }
    if (!"SIGN_VERIFY".equals(answer.keyUsageAsString())) {
      throw unusable("its usage is " + answer.keyUsageAsString() + ", not SIGN_VERIFY");
    }
    VerifyingKey publicKey;
    try {
      publicKey = VerifyingKey.decode(answer.publicKey().asByteArray());
    } catch (IllegalArgumentException e) {
      throw unusable(e.getMessage());
    }
    if (expected != null && !expected.id().equals(publicKey.id())) {
      throw unusable(
          "it is %s, which is key %s, not %s".formatted(arn, publicKey.id(), expected.id()));
    }
    String algorithm = signingAlgorithm(publicKey.algorithm());
    return new PinnedKey("AWS KMS " + arn, publicKey, message -> sign(arn, algorithm, message));
  }

  /** Names are strings, so that an SDK from before Ed25519 and ML-DSA will do. */
  private String signingAlgorithm(String algorithm) throws ServiceFault {
    return switch (algorithm) {
      case "ecdsa-p256" -> "ECDSA_SHA_256";
      case "ecdsa-p384" -> "ECDSA_SHA_384";
      case "rsa-2048", "rsa-3072", "rsa-4096" -> "RSASSA_PKCS1_V1_5_SHA_256";
      case "ed25519" -> "ED25519_SHA_512";
      case "ml-dsa-44", "ml-dsa-65", "ml-dsa-87" -> "ML_DSA_SHAKE_256";
      default -> throw unusable("no signing algorithm is known for " + algorithm);
    };
  }

  /** A checkpoint is under 400 bytes and KMS takes 4,096, so it always goes whole. */
  private byte[] sign(String arn, String algorithm, byte[] message)
      throws ServiceFault, InterruptedException {
    SignRequest request =
        SignRequest.builder()
            .keyId(arn)
            .signingAlgorithm(algorithm)
            .messageType(MessageType.RAW)
            .message(SdkBytes.fromByteArray(message))
            .build();
    SdkBytes signature = ask(kms -> kms.sign(request)).signature();
    if (signature == null) {
      throw unusable("the answer lacks its signature");
    }
    return signature.asByteArray();
  }

  private <T> T ask(Function<KmsClient, T> request) throws ServiceFault, InterruptedException {
    try {
      return request.apply(clients.get());
    } catch (RuntimeException e) {
      // The SDK's credential providers throw more than SdkException.
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      ServiceFault fault = e instanceof AwsServiceException refusal ? refused(refusal) : failed(e);
      if (fault.remedy() == Remedy.NEW_CREDENTIAL) {
        clients.drop();
      }
      throw fault;
    }
  }

  private ServiceFault refused(AwsServiceException e) {
    AwsErrorDetails details =
        requireNonNullElse(e.awsErrorDetails(), AwsErrorDetails.builder().build());
    String code = requireNonNullElse(details.errorCode(), "status " + e.statusCode());
    if (REFUSED_CREDENTIALS.contains(code)) {
      String hint = code.contains("Signature") ? "; check the secret key and the clock" : "";
      return new ServiceFault(
          Remedy.NEW_CREDENTIAL, "AWS KMS refused the credentials: " + code + hint);
    }
    return new ServiceFault(
        e.isThrottlingException() || e.statusCode() >= 500 ? Remedy.WAIT : Remedy.NONE,
        "AWS KMS answered %s for %s%s"
            .formatted(
                code, keyId, details.errorMessage() == null ? "" : ": " + details.errorMessage()),
        Duration.ZERO,
        e);
  }

  /** What is not the network's fault is that of the settings, which a new client reads again. */
  private static ServiceFault failed(RuntimeException e) {
    boolean network =
        e instanceof ApiCallAttemptTimeoutException
            || e instanceof UncheckedIOException
            || e.getCause() instanceof IOException;
    return new ServiceFault(
        network ? Remedy.WAIT : Remedy.NEW_CREDENTIAL,
        "AWS KMS could not be asked: " + requireNonNullElse(e.getMessage(), e),
        Duration.ZERO,
        e);
  }

  private ServiceFault unusable(@Nullable String why) {
    return new ServiceFault(Remedy.NONE, "AWS KMS key " + keyId + " cannot be used: " + why);
  }
}
