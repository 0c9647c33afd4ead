package org.splicesig.internal.keys;

import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;

/**
 * A key with no label around it: DER in base64 or hex, or the raw bytes of an Ed25519 key.
 *
 * <p>A raw public key and a raw private key (a <em>seed</em>) both have 32 bytes, and nothing tells
 * them apart. A seed that is taken for a public key verifies nothing. A public key that is taken
 * for a seed signs, and anybody could sign as it does. So 32 bytes are read only as a public key.
 */
final class BareKey {
  private static final int RAW_BYTES = Ed25519PublicKeyParameters.KEY_SIZE;
  private static final byte SEQUENCE = 0x30;

  /** In base64, what comes before the seed in the PKCS #8 form of an Ed25519 key. */
  private static final String PKCS8_START = "MC4CAQAwBQYDK2VwBCIEIA==";

  private BareKey() {}

  /** Returns the key, if all of {@code text} is one in hex or in either alphabet of base64. */
  static Optional<KeyEntry> ofText(String text) {
    String digits = CharMatcher.whitespace().removeFrom(text);
    boolean hex = digits.chars().allMatch(HexFormat::isHexDigit);
    byte[] bytes;
    try {
      bytes = hex ? HexFormat.of().parseHex(digits) : base64(digits);
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
    if (isRaw(bytes)) {
      return Optional.of(raw(bytes, hex ? "xxd -r -p FILE" : "tr _- /+ < FILE | base64 -di"));
    }
    return bytes.length > RAW_BYTES && bytes[0] == SEQUENCE
        ? Optional.of(Der.entry(bytes))
        : Optional.empty();
  }

  /** Decodes either alphabet, with or without padding. */
  static byte[] base64(String text) {
    return Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
  }

  /** Returns whether the length is that of a raw key. One form of DER has 64 bytes too. */
  static boolean isRaw(byte[] bytes) {
    return bytes.length == RAW_BYTES
        || (bytes.length == 2 * RAW_BYTES
            && !(bytes[0] == SEQUENCE && bytes[1] == bytes.length - 2));
  }

  /**
   * Reads 32 bytes, or a seed followed by its public key, as libsodium and Go keep a private key.
   *
   * @param decoder a shell command that writes these bytes, for the advice
   */
  static KeyEntry raw(byte[] bytes, String decoder) {
    if (bytes.length > RAW_BYTES) {
      return new KeyEntry.Private(() -> seedAndPublicKey(bytes));
    }
    String advice =
        "if they are a private Ed25519 seed, convert it with: { echo %s | base64 -d; %s; } | openssl pkey -inform DER -out NEW"
            .formatted(PKCS8_START, decoder);
    return new KeyEntry.Raw(
        () -> orRefuse("these 32 bytes are no Ed25519 public key; " + advice, () -> point(bytes)),
        "these 32 bytes may be a public key, with which anybody could sign; " + advice);
  }

  private static InMemoryKey seedAndPublicKey(byte[] bytes) {
    var seed = new Ed25519PrivateKeyParameters(bytes, 0);
    return orRefuse(
        "these 64 bytes are not an Ed25519 seed followed by its public key",
        () -> {
          if (!Arrays.equals(
              seed.generatePublicKey().getEncoded(),
              Arrays.copyOfRange(bytes, RAW_BYTES, bytes.length))) {
            throw new IOException("the halves do not match");
          }
          return PrivateKeys.of(PrivateKeyInfoFactory.createPrivateKeyInfo(seed));
        });
  }

  private static CheckedPublicKey point(byte[] bytes) {
    return PublicKeys.of(new Ed25519PublicKeyParameters(bytes));
  }
}
