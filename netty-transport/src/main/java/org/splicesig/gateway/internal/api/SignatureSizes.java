package org.splicesig.gateway.internal.api;

import java.nio.ByteBuffer;
import org.splicesig.Message;
import org.splicesig.VerifyingKey;

/** Upper bounds on a signature's size, known before it is made. */
final class SignatureSizes {
  /** The levels of a tree of 100,000 leaves and one more batch. */
  private static final int DEPTH = 17;

  private static final int MAX_SPLICES = 16;

  /** The ids, salt, numbers and tags, without those of the splices. */
  private static final int FIXED = 72;

  private SignatureSizes() {}

  static int maxRootSignature(VerifyingKey key) {
    return switch (key.algorithm()) {
      case "ed25519" -> 64;
      case "ecdsa-p256" -> 72;
      case "ecdsa-p384" -> 104;
      case "ml-dsa-44" -> 2_420;
      case "ml-dsa-65" -> 3_309;
      case "ml-dsa-87" -> 4_627;
      case "slh-dsa-sha2-128s", "slh-dsa-shake-128s" -> 7_856;
      case "slh-dsa-sha2-192s", "slh-dsa-shake-192s" -> 16_224;
      case "slh-dsa-sha2-256s", "slh-dsa-shake-256s" -> 29_792;
      case "slh-dsa-sha2-128f", "slh-dsa-shake-128f" -> 17_088;
      case "slh-dsa-sha2-192f", "slh-dsa-shake-192f" -> 35_664;
      case "slh-dsa-sha2-256f", "slh-dsa-shake-256f" -> 49_856;
      default -> key.encoded().length; // RSA and DSA: a signature is shorter than the key.
    };
  }

  /** Returns the most bytes for a signature as an element of a JSON array, in base64. */
  static int maxInJson(int rootSignatureBytes, int hints) {
    int paths = 1 + Math.min(Math.max(hints, 1), MAX_SPLICES);
    int bytes = FIXED + paths * (3 + DEPTH * 32) + rootSignatureBytes;
    return (bytes + 2) / 3 * 4 + 3;
  }

  /** Returns the most bytes for all of a signed message's JSON but its origin and signature. */
  static long maxInJson(Message message) {
    ByteBuffer bytes = message.buffer().orElseThrow();
    int length = bytes.remaining();
    long escapes = 0;
    while (bytes.hasRemaining()) {
      byte b = bytes.get();
      escapes += b >= 0 && b < ' ' ? 5 : b == '"' || b == '\\' ? 1 : 0;
    }
    return 64 + 6L * message.context().length() + Math.max(length + escapes, length / 3 * 4L);
  }
}
