package org.splicesig.internal.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.misc.MiscObjectIdentifiers;
import org.bouncycastle.asn1.misc.ScryptParams;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.operator.InputDecryptor;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.bouncycastle.util.Strings;
import org.jspecify.annotations.Nullable;

/** OpenSSL's two ways to put a password on a key, and the bounds on the work they may ask for. */
final class Encryption {
  static final String WRONG_PASSWORD = "wrong password, or the encrypted key is damaged";

  private static final String UNSUPPORTED_CIPHER =
      "the key's cipher is not supported; convert it with: openssl pkey -aes256 -in FILE -out NEW";
  private static final long MAX_ITERATIONS = 5_000_000;
  private static final long MAX_SCRYPT_BYTES = 64 << 20;
  private static final long MAX_DERIVED_BYTES = 64;
  private static final Pattern DEK_INFO =
      Pattern.compile("((?:AES|DES|BF|RC2)-[A-Z0-9-]+),(\\p{XDigit}+)");

  private Encryption() {}

  static KeyEntry pkcs8(EncryptedPrivateKeyInfo info) {
    AlgorithmIdentifier scheme = info.getEncryptionAlgorithm();
    checkWork(scheme);
    return new KeyEntry.Encrypted(
        password -> {
          InputDecryptor decryptor = decryptor(scheme, password);
          var encrypted = new ByteArrayInputStream(info.getEncryptedData());
          return open(() -> decryptor.getInputStream(encrypted).readAllBytes());
        });
  }

  /** A traditional PEM block whose {@code DEK-Info} header gives the cipher and its IV. */
  static KeyEntry legacyPem(String dekInfo, byte[] encrypted) {
    Matcher header = DEK_INFO.matcher(dekInfo);
    if (!header.matches()) {
      throw new BadKeyException(UNSUPPORTED_CIPHER);
    }
    byte[] iv = HexFormat.of().parseHex(header.group(2));
    return new KeyEntry.Encrypted(
        password -> {
          // OpenSSL hashes the password's UTF-8; BouncyCastle takes one byte from each char.
          char[] utf8 = new String(Strings.toUTF8ByteArray(password), ISO_8859_1).toCharArray();
          return open(
              () -> new BcPEMDecryptorProvider(utf8).get(header.group(1)).decrypt(encrypted, iv));
        });
  }

  // One wrong password in 256 yields good padding, and is caught only when the result is parsed.
  private static InMemoryKey open(BadKeyException.Decoding<byte[]> decryption) {
    return orRefuse(
            WRONG_PASSWORD, () -> Der.privateKey(ASN1Sequence.getInstance(decryption.run())))
        .key()
        .get();
  }

  private static InputDecryptor decryptor(AlgorithmIdentifier scheme, char[] password) {
    return orRefuse(
        password.length == 0
            ? "the key is encrypted, and the password is empty"
            : UNSUPPORTED_CIPHER,
        () -> {
          try {
            return new JcePKCSPBEInputDecryptorProviderBuilder()
                .setProvider(new BouncyCastleProvider())
                .build(password)
                .get(scheme);
          } catch (OperatorCreationException e) {
            throw new IOException(e);
          }
        });
  }

  private static void checkWork(AlgorithmIdentifier scheme) {
    if (!scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)) {
      // PBES1 and the schemes of PKCS #12 both have a salt, then a count.
      var parameters = ASN1Sequence.getInstance(scheme.getParameters());
      checkWork(
          "iterations",
          ASN1Integer.getInstance(parameters.getObjectAt(1)).getValue(),
          MAX_ITERATIONS);
      return;
    }
    KeyDerivationFunc kdf =
        PBES2Parameters.getInstance(scheme.getParameters()).getKeyDerivationFunc();
    if (kdf.getAlgorithm().equals(MiscObjectIdentifiers.id_scrypt)) {
      ScryptParams scrypt = ScryptParams.getInstance(kdf.getParameters());
      BigInteger blocks =
          scrypt
              .getCostParameter()
              .multiply(scrypt.getBlockSize())
              .multiply(scrypt.getParallelizationParameter());
      checkWork("bytes of scrypt memory", blocks.shiftLeft(7), MAX_SCRYPT_BYTES);
      checkWork("derived bytes", scrypt.getKeyLength(), MAX_DERIVED_BYTES);
    } else {
      PBKDF2Params pbkdf2 = PBKDF2Params.getInstance(kdf.getParameters());
      checkWork("iterations", pbkdf2.getIterationCount(), MAX_ITERATIONS);
      checkWork("derived bytes", pbkdf2.getKeyLength(), MAX_DERIVED_BYTES);
    }
  }

  /** Refuses a key whose encryption asks for more than {@code limit} of {@code unit}. */
  static void checkWork(String unit, @Nullable BigInteger amount, long limit) {
    if (amount != null && amount.abs().compareTo(BigInteger.valueOf(limit)) > 0) {
      throw new BadKeyException(
          "the key's encryption asks for %s %s, and the limit is %s"
              .formatted(amount.bitLength() < Long.SIZE ? amount : "too many", unit, limit));
    }
  }
}
