package org.splicesig.kms.testing;

import static java.util.Objects.requireNonNull;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.splicesig.VerifyingKey;
import org.splicesig.kms.testing.StandIn.Asked;
import org.splicesig.kms.testing.StandIn.Reply;

/**
 * GetPublicKey and Sign as the AWS KMS API reference and the SDK's service model (2014-11-01)
 * describe them. It does not check a request's own signature.
 */
public final class AwsStandIn implements StandIn.Service {
  public static final String REGION = "eu-west-1";
  private static final Provider BC = new BouncyCastleProvider();
  private static final Map<String, String> JSON =
      Map.of("Content-Type", "application/x-amz-json-1.1");

  private record Key(String arn, String spec, KeyPair pair, String algorithm, String jcaName) {}

  /** Access key ids that are answered with ExpiredTokenException. */
  public final Set<String> expired = ConcurrentHashMap.newKeySet();

  private final Map<String, Key> keys = new ConcurrentHashMap<>();

  /** Makes a key with this KeySpec, points the alias at it, and returns its ARN. */
  public String create(String alias, String spec) throws GeneralSecurityException {
    String arn = "arn:aws:kms:" + REGION + ":111122223333:key/" + UUID.randomUUID();
    Key key =
        switch (spec) {
          case "ECC_NIST_EDWARDS25519" ->
              new Key(
                  arn,
                  spec,
                  KeyPairGenerator.getInstance("Ed25519").generateKeyPair(),
                  "ED25519_SHA_512",
                  "Ed25519");
          case "ECC_NIST_P256" ->
              new Key(arn, spec, curve("secp256r1"), "ECDSA_SHA_256", "SHA256withECDSA");
          case "ECC_NIST_P521" ->
              new Key(arn, spec, curve("secp521r1"), "ECDSA_SHA_512", "SHA512withECDSA");
          default ->
              new Key(
                  arn,
                  spec,
                  KeyPairGenerator.getInstance(spec.replace('_', '-'), BC).generateKeyPair(),
                  "ML_DSA_SHAKE_256",
                  "ML-DSA");
        };
    keys.put(arn, key);
    keys.put(alias, key);
    return arn;
  }

  public static KeyPair curve(String name) throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec(name));
    return generator.generateKeyPair();
  }

  public VerifyingKey publicKey(String id) {
    return VerifyingKey.of(requireNonNull(keys.get(id)).pair().getPublic());
  }

  public static Reply error(int status, String type, String message) {
    return new Reply(
        status, "{\"__type\":\"%s\",\"message\":\"%s\"}".formatted(type, message), JSON);
  }

  @Override
  public Reply answer(Asked request) throws GeneralSecurityException {
    String authorization = request.headers().getFirst("Authorization");
    if (!authorization.contains("/" + REGION + "/kms/aws4_request")) {
      return error(400, "InvalidSignatureException", "The scope has another region.");
    }
    if (expired.stream().anyMatch(id -> authorization.contains("Credential=" + id + "/"))) {
      return error(400, "ExpiredTokenException", "The token has expired.");
    }
    Key key = keys.get(request.member("KeyId"));
    if (key == null) {
      return error(400, "NotFoundException", request.member("KeyId") + " is not found.");
    }
    return switch (request.headers().getFirst("X-Amz-Target")) {
      case "TrentService.GetPublicKey" ->
          ok(
              key,
              "\"KeySpec\":\"%s\",\"KeyUsage\":\"SIGN_VERIFY\",\"SigningAlgorithms\":[\"%s\"],\"PublicKey\":\"%s\""
                  .formatted(
                      key.spec(), key.algorithm(), base64(key.pair().getPublic().getEncoded())));
      case "TrentService.Sign" -> sign(key, request);
      default -> error(400, "AccessDeniedException", "The policy allows only two actions.");
    };
  }

  private static Reply sign(Key key, Asked request) throws GeneralSecurityException {
    byte[] message = Base64.getDecoder().decode(request.member("Message"));
    if (message.length < 1 || message.length > 4096) {
      return error(400, "ValidationException", "A message has 1 to 4096 bytes.");
    }
    // Each of the others, such as ED25519_PH_SHA_512 with DIGEST, signs other bytes than these.
    if (!request.member("SigningAlgorithm").equals(key.algorithm())) {
      return error(400, "InvalidKeyUsageException", "The algorithm does not fit the key.");
    }
    if (!Set.of("", "RAW").contains(request.member("MessageType"))) {
      return error(400, "ValidationException", "The message is no digest.");
    }
    Signature signature = Signature.getInstance(key.jcaName(), BC);
    signature.initSign(key.pair().getPrivate());
    signature.update(message);
    return ok(
        key,
        "\"SigningAlgorithm\":\"%s\",\"Signature\":\"%s\""
            .formatted(key.algorithm(), base64(signature.sign())));
  }

  private static Reply ok(Key key, String members) {
    return new Reply(200, "{\"KeyId\":\"" + key.arn() + "\"," + members + "}", JSON);
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
