package org.splicesig.internal.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.OpenSSHPrivateKeyUtil;
import org.bouncycastle.crypto.util.OpenSSHPublicKeyUtil;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.bouncycastle.util.Strings;
import org.jspecify.annotations.Nullable;

/** The files that ssh-keygen writes. */
final class OpenSsh {
  private static final String DAMAGED = "the OpenSSH key is damaged or cut short";
  private static final String MAGIC = "openssh-key-v1\0";
  private static final long MAX_BCRYPT_ROUNDS = 1024;
  private static final Pattern TYPE = Pattern.compile("(?:ssh|ecdsa|sk)-[\\w@.-]{1,60}");
  private static final Pattern PUBLIC_LINE =
      Pattern.compile("(?<!\\S)" + TYPE + "[ \\t]++(AAAA\\S++)");

  private OpenSsh() {}

  /** Returns the key of each line such as {@code ssh-ed25519 AAAA… comment}. */
  static List<KeyEntry> publicLines(String text) {
    return PUBLIC_LINE
        .matcher(text)
        .results()
        .map(line -> orRefuse(DAMAGED, () -> Base64.getDecoder().decode(line.group(1))))
        .<KeyEntry>map(blob -> new KeyEntry.Public(() -> publicKey(blob)))
        .toList();
  }

  /**
   * Reads the content of an {@code OPENSSH PRIVATE KEY} block. Its header is in the clear, so a key
   * of the wrong type is refused before anyone types a password.
   */
  static KeyEntry privateKey(byte[] blob) {
    return orRefuse(
        DAMAGED,
        () -> {
          ByteBuffer header = ByteBuffer.wrap(blob).position(MAGIC.length());
          boolean encrypted = !text(header).equals("none");
          boolean bcrypt = text(header).equals("bcrypt");
          ByteBuffer kdfOptions = ByteBuffer.wrap(field(header));
          if (bcrypt) {
            field(kdfOptions); // the salt
            BigInteger rounds = BigInteger.valueOf(Integer.toUnsignedLong(kdfOptions.getInt()));
            Encryption.checkWork("bcrypt rounds", rounds, MAX_BCRYPT_ROUNDS);
          }
          header.getInt(); // the number of keys, which BouncyCastle requires to be 1
          byte[] stated = field(header);
          checkType(stated);
          return encrypted
              ? new KeyEntry.Encrypted(password -> open(blob, password, publicKey(stated)))
              : new KeyEntry.Private(() -> open(blob, null, publicKey(stated)));
        });
  }

  private static InMemoryKey open(
      byte[] blob, char @Nullable [] password, CheckedPublicKey stated) {
    PrivateKeyInfo info =
        orRefuse(
            password == null ? DAMAGED : Encryption.WRONG_PASSWORD,
            () -> PrivateKeyInfoFactory.createPrivateKeyInfo(parse(blob, password)));
    return PrivateKeys.of(info, stated);
  }

  private static AsymmetricKeyParameter parse(byte[] blob, char @Nullable [] password) {
    if (password == null) {
      return OpenSSHPrivateKeyUtil.parsePrivateKeyBlob(blob);
    }
    try {
      return OpenSSHPrivateKeyUtil.parsePrivateKeyBlob(blob, Strings.toUTF8ByteArray(password));
    } catch (NoSuchMethodError e) {
      throw KeyLibraries.tooOld("an OpenSSH key with a passphrase", "1.85");
    }
  }

  private static CheckedPublicKey publicKey(byte[] blob) {
    return orRefuse(
        DAMAGED,
        () -> {
          if (checkType(blob).equals("ssh-rsa")) {
            ByteBuffer fields = ByteBuffer.wrap(blob);
            field(fields); // the type
            var exponent = new BigInteger(1, field(fields));
            KeyPolicy.checkRsa(new BigInteger(1, field(fields)), exponent);
          }
          return PublicKeys.of(OpenSSHPublicKeyUtil.parsePublicKey(blob));
        });
  }

  /** Returns the type that starts a public key's blob, if format 1 can use it. */
  private static String checkType(byte[] blob) {
    String type = text(ByteBuffer.wrap(blob));
    return switch (type) {
      case "ssh-ed25519", "ssh-rsa", "ecdsa-sha2-nistp256", "ecdsa-sha2-nistp384" -> type;
      case "ecdsa-sha2-nistp521" -> throw Curves.unsupported("P-521");
      case "ssh-dss" ->
          throw new BadKeyException("the DSA key is too short: OpenSSH's have 1024 bits");
      default ->
          throw TYPE.matcher(type).matches()
              ? KeyPolicy.unsupported(type)
              : new BadKeyException(DAMAGED);
    };
  }

  private static String text(ByteBuffer in) {
    return new String(field(in), US_ASCII);
  }

  /** Reads a 32-bit length and that many bytes. */
  private static byte[] field(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new BadKeyException(DAMAGED);
    }
    byte[] field = new byte[length];
    in.get(field);
    return field;
  }
}
