package org.splicesig.internal.keys;

import static javax.crypto.Cipher.DECRYPT_MODE;
import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.EncryptedPrivateKeyInfo;
import org.bouncycastle.asn1.pkcs.KeyDerivationFunc;
import org.bouncycastle.asn1.pkcs.PBES2Parameters;
import org.bouncycastle.asn1.pkcs.PBKDF2Params;
import org.bouncycastle.asn1.pkcs.PKCS12PBEParams;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.crypto.PasswordConverter;
import org.bouncycastle.crypto.generators.OpenSSLPBEParametersGenerator;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.jcajce.PBKDF1Key;
import org.bouncycastle.jcajce.PKCS12Key;
import org.bouncycastle.jcajce.spec.PBKDF2KeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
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
  private static final ASN1ObjectIdentifier SCRYPT =
      new ASN1ObjectIdentifier("1.3.6.1.4.1.11591.4.11");
  private static final Pattern DEK_INFO =
      Pattern.compile("((?:AES|DES|BF|RC2)-[A-Z0-9-]+),(\\p{XDigit}+)");
  private static final Pattern MODE = Pattern.compile("-(CBC|CFB|OFB|ECB)$");

  /** A cipher of traditional PEM, by its name in the JCA. */
  private record PemCipher(String name, int keyBits) {}

  private static final Map<String, PemCipher> PEM_CIPHERS =
      Map.of(
          "AES-128", new PemCipher("AES", 128),
          "AES-192", new PemCipher("AES", 192),
          "AES-256", new PemCipher("AES", 256),
          "DES", new PemCipher("DES", 64),
          "DES-EDE", new PemCipher("DESede", 128),
          "DES-EDE3", new PemCipher("DESede", 192),
          "BF", new PemCipher("Blowfish", 128),
          "RC2", new PemCipher("RC2", 128),
          "RC2-40", new PemCipher("RC2", 40),
          "RC2-64", new PemCipher("RC2", 64));

  /** Makes a cipher that is ready to decrypt. */
  private interface Unlocking {
    Cipher run(Provider provider) throws IOException, GeneralSecurityException;
  }

  private Encryption() {}

  static KeyEntry pkcs8(EncryptedPrivateKeyInfo info) {
    AlgorithmIdentifier scheme = info.getEncryptionAlgorithm();
    checkWork(scheme);
    return new KeyEntry.Encrypted(
        password -> {
          if (password.length == 0) {
            throw new BadKeyException("the key is encrypted, and the password is empty");
          }
          return open(
              info.getEncryptedData(),
              provider ->
                  scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)
                      ? pbes2(
                          PBES2Parameters.getInstance(scheme.getParameters()), password, provider)
                      : pbes1(scheme, password, provider));
        });
  }

  /** A traditional PEM block whose {@code DEK-Info} header gives the cipher and its IV. */
  static KeyEntry legacyPem(String dekInfo, byte[] encrypted) {
    Matcher header = DEK_INFO.matcher(dekInfo);
    if (!header.matches()) {
      throw new BadKeyException(UNSUPPORTED_CIPHER);
    }
    byte[] iv = HexFormat.of().parseHex(header.group(2));
    Matcher suffix = MODE.matcher(header.group(1));
    String mode = suffix.find() ? suffix.group(1) : "ECB";
    PemCipher kind = PEM_CIPHERS.get(suffix.replaceFirst(""));
    if (kind == null) {
      throw new BadKeyException(UNSUPPORTED_CIPHER);
    }
    return new KeyEntry.Encrypted(
        password -> open(encrypted, provider -> pem(kind, mode, iv, password, provider)));
  }

  // One wrong password in 256 yields good padding, and is caught only when the result is parsed.
  private static InMemoryKey open(byte[] encrypted, Unlocking unlocking) {
    Cipher cipher;
    try {
      cipher = unlocking.run(new BouncyCastleProvider());
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new BadKeyException(UNSUPPORTED_CIPHER, e);
    }
    var plain = new CipherInputStream(new ByteArrayInputStream(encrypted), cipher);
    return orRefuse(
            WRONG_PASSWORD, () -> Der.privateKey(ASN1Sequence.getInstance(plain.readAllBytes())))
        .key()
        .get();
  }

  private static Cipher pem(
      PemCipher kind, String mode, byte[] iv, char[] password, Provider provider)
      throws GeneralSecurityException {
    var kdf = new OpenSSLPBEParametersGenerator();
    kdf.init(Strings.toUTF8ByteArray(password), Arrays.copyOf(iv, 8));
    byte[] key = ((KeyParameter) kdf.generateDerivedParameters(kind.keyBits)).getKey();
    String padding = mode.endsWith("FB") ? "NoPadding" : "PKCS5Padding";
    var cipher = Cipher.getInstance(kind.name + "/" + mode + "/" + padding, provider);
    cipher.init(
        DECRYPT_MODE,
        new SecretKeySpec(key, kind.name),
        mode.equals("ECB") ? null : new IvParameterSpec(iv));
    return cipher;
  }

  /** PBES1 and the schemes of PKCS #12, in which one name stands for the hash and the cipher. */
  private static Cipher pbes1(AlgorithmIdentifier scheme, char[] password, Provider provider)
      throws GeneralSecurityException {
    var parameters = PKCS12PBEParams.getInstance(scheme.getParameters());
    var cipher = Cipher.getInstance(scheme.getAlgorithm().getId(), provider);
    cipher.init(
        DECRYPT_MODE,
        scheme.getAlgorithm().on(PKCSObjectIdentifiers.pkcs_12PbeIds)
            ? new PKCS12Key(password)
            : new PBKDF1Key(password, PasswordConverter.UTF8),
        new PBEParameterSpec(parameters.getIV(), parameters.getIterations().intValueExact()));
    return cipher;
  }

  private static Cipher pbes2(PBES2Parameters scheme, char[] password, Provider provider)
      throws IOException, GeneralSecurityException {
    String name = scheme.getEncryptionScheme().getAlgorithm().getId();
    KeyDerivationFunc kdf = scheme.getKeyDerivationFunc();
    byte[] key;
    if (kdf.getAlgorithm().equals(SCRYPT)) {
      var fields = ASN1Sequence.getInstance(kdf.getParameters());
      key =
          SCrypt.generate(
              Strings.toUTF8ByteArray(password),
              ASN1OctetString.getInstance(fields.getObjectAt(0)).getOctets(),
              number(fields, 1).intValueExact(),
              number(fields, 2).intValueExact(),
              number(fields, 3).intValueExact(),
              keyBytes(fields.size() > 4 ? number(fields, 4) : null, name, provider));
    } else {
      var fields = PBKDF2Params.getInstance(kdf.getParameters());
      var spec =
          new PBKDF2KeySpec(
              password,
              fields.getSalt(),
              fields.getIterationCount().intValueExact(),
              Byte.SIZE * keyBytes(fields.getKeyLength(), name, provider),
              fields.getPrf());
      key =
          SecretKeyFactory.getInstance(kdf.getAlgorithm().getId(), provider)
              .generateSecret(spec)
              .getEncoded();
    }
    var cipher = Cipher.getInstance(name, provider);
    var settings = scheme.getEncryptionScheme().getParameters().toASN1Primitive();
    if (settings instanceof ASN1OctetString iv) {
      cipher.init(DECRYPT_MODE, new SecretKeySpec(key, name), new IvParameterSpec(iv.getOctets()));
    } else {
      var parameters = AlgorithmParameters.getInstance(name, provider);
      parameters.init(settings.getEncoded());
      cipher.init(DECRYPT_MODE, new SecretKeySpec(key, name), parameters);
    }
    return cipher;
  }

  /** A file states the length of the key only if its cipher has several. */
  private static int keyBytes(@Nullable BigInteger stated, String cipher, Provider provider)
      throws GeneralSecurityException {
    return stated != null
        ? stated.intValueExact()
        : javax.crypto.KeyGenerator.getInstance(cipher, provider).generateKey().getEncoded().length;
  }

  private static BigInteger number(ASN1Sequence fields, int index) {
    return ASN1Integer.getInstance(fields.getObjectAt(index)).getValue();
  }

  private static void checkWork(AlgorithmIdentifier scheme) {
    if (!scheme.getAlgorithm().equals(PKCSObjectIdentifiers.id_PBES2)) {
      // PBES1 and the schemes of PKCS #12 both have a salt, then a count.
      checkWork(
          "iterations",
          number(ASN1Sequence.getInstance(scheme.getParameters()), 1),
          MAX_ITERATIONS);
      return;
    }
    KeyDerivationFunc kdf =
        PBES2Parameters.getInstance(scheme.getParameters()).getKeyDerivationFunc();
    if (kdf.getAlgorithm().equals(SCRYPT)) {
      // RFC 7914: a salt, the cost, the size of a block, the number of lanes, and maybe a length.
      var fields = ASN1Sequence.getInstance(kdf.getParameters());
      BigInteger blocks = number(fields, 1).multiply(number(fields, 2)).multiply(number(fields, 3));
      checkWork("bytes of scrypt memory", blocks.shiftLeft(7), MAX_SCRYPT_BYTES);
      checkWork("derived bytes", fields.size() > 4 ? number(fields, 4) : null, MAX_DERIVED_BYTES);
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
