package org.splicesig.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.Base64;

/** A checkpoint and its root signature as a <a href="https://c2sp.org/signed-note">note</a>. */
public final class SignedNote {
  private static final byte ED25519_TYPE = 0x01;
  private static final int ED25519_KEY_BYTES = 32;
  private static final int KEY_ID_BYTES = 4;

  private SignedNote() {}

  /** The key is named by the checkpoint's first line, as c2sp.org/tlog-checkpoint asks. */
  public static String of(String checkpoint, byte[] rootSignature, byte[] encodedKey) {
    String name = checkpoint.substring(0, checkpoint.indexOf('\n'));

    byte[] keyHash =
        Hashing.sha256()
            .newHasher()
            .putString(name + '\n', UTF_8)
            .putByte(ED25519_TYPE)
            .putBytes(encodedKey, encodedKey.length - ED25519_KEY_BYTES, ED25519_KEY_BYTES)
            .hash()
            .asBytes();
    byte[] line = Bytes.concat(Arrays.copyOf(keyHash, KEY_ID_BYTES), rootSignature);
    return checkpoint + "\n— " + name + ' ' + Base64.getEncoder().encodeToString(line) + '\n';
  }
}
