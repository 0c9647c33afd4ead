package org.splicesig.kms;

import java.util.Base64;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;
import org.splicesig.kms.ServiceFault.Remedy;

/** The Transit engine's routes that read a key and sign. */
final class VaultTransit extends KeyService {
  private static final Set<String> TYPES =
      Set.of("ed25519", "ecdsa-p256", "ecdsa-p384", "rsa-2048", "rsa-3072", "rsa-4096");

  private final VaultHttp vault;
  private final String mount;
  private final String name;
  private final @Nullable VerifyingKey expected;

  VaultTransit(VaultHttp vault, String mount, String name, @Nullable VerifyingKey expected) {
    this.vault = vault;
    this.mount = mount;
    this.name = name;
    this.expected = expected;
  }

  @Override
  PinnedKey fetch() throws ServiceFault, InterruptedException {
    VaultAnswer key = vault.get(mount + "/keys/" + name);
    if (!TYPES.contains(key.type)) {
      throw unusable(
          "its type is '" + key.type + "'; use ed25519, ecdsa-p256, ecdsa-p384 or an RSA type");
    }
    if (key.derived) {
      throw unusable("it is derived, and so has no single public key");
    }
    for (Map.Entry<Integer, String> each : key.publicKeys.entrySet()) {
      int version = each.getKey();
      VerifyingKey publicKey = parse(each.getValue());
      if (expected == null || expected.id().equals(publicKey.id())) {
        return new PinnedKey(
            "Vault %s/%s, version %d".formatted(mount, name, version),
            publicKey,
            message -> sign(key.type, version, message));
      }
    }
    throw unusable(
        expected == null ? "it has no public key" : "none of its versions is key " + expected.id());
  }

  /** An Ed25519 key is 32 bytes in base64, and any other is PEM. */
  private VerifyingKey parse(String publicKey) throws ServiceFault {
    try {
      return VerifyingKey.parse(publicKey);
    } catch (IllegalArgumentException e) {
      throw unusable(e.getMessage());
    }
  }

  /** Left to itself, Transit would use the latest version, SHA-256 for P-384, and PSS for RSA. */
  private byte[] sign(String type, int version, byte[] message)
      throws ServiceFault, InterruptedException {
    String scheme =
        switch (type) {
          case "ed25519" -> "";
          case "ecdsa-p256" -> ",\"hash_algorithm\":\"sha2-256\"";
          case "ecdsa-p384" -> ",\"hash_algorithm\":\"sha2-384\"";
          default -> ",\"hash_algorithm\":\"sha2-256\",\"signature_algorithm\":\"pkcs1v15\"";
        };
    String input = Base64.getEncoder().encodeToString(message);
    String request = "{\"input\":\"" + input + "\",\"key_version\":" + version + scheme + "}";
    String signature = vault.post(mount + "/sign/" + name, request).signature;
    String prefix = "vault:v" + version + ":";
    if (!signature.startsWith(prefix)) {
      throw unusable("the answer has no signature of version " + version);
    }
    try {
      return Base64.getDecoder().decode(signature.substring(prefix.length()));
    } catch (IllegalArgumentException e) {
      throw unusable("its signature is not base64");
    }
  }

  private ServiceFault unusable(@Nullable String why) {
    return new ServiceFault(
        Remedy.NONE, "Vault key " + mount + "/" + name + " cannot be used: " + why);
  }
}
