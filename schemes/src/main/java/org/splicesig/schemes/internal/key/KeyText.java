package org.splicesig.schemes.internal.key;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.spi.KeyFileIo;

/**
 * The text of a research key's file: PEM (RFC 7468) with labels of its own. Text around the blocks,
 * and white space within them, is passed over. A refusal is an {@link IllegalArgumentException}.
 */
final class KeyText {
  private static final String PRIVATE = "SPLICESIG RESEARCH PRIVATE KEY";
  private static final String PUBLIC = "SPLICESIG RESEARCH PUBLIC KEY";
  private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,64})-----");
  private static final String AMBIGUOUS =
      "ambiguous: there are several different keys; keep only the one that is meant";

  /** Each label's base64, with no white space. */
  private final Map<String, String> blocks = new HashMap<>();

  private final Function<String, Scheme> schemes;

  KeyText(String text, Function<String, Scheme> schemes) {
    this.schemes = schemes;
    checkArgument(claimsKey(text), "no research key found");
    Matcher begin = BEGIN.matcher(text);
    for (int from = 0; begin.find(from); ) {
      String label = begin.group(1);
      checkArgument(label.equals(PRIVATE) || label.equals(PUBLIC), AMBIGUOUS);
      from = text.indexOf("-----END " + label + "-----", begin.end());
      checkArgument(from >= 0, "a PEM block is cut short");
      String base64 = CharMatcher.whitespace().removeFrom(text.substring(begin.end(), from));
      checkArgument(blocks.computeIfAbsent(label, unused -> base64).equals(base64), AMBIGUOUS);
    }
  }

  static boolean claimsKey(String text) {
    return text.contains(begin(PRIVATE)) || text.contains(begin(PUBLIC));
  }

  static String publicBlock(byte[] der) {
    return KeyFileIo.pem(PUBLIC, der);
  }

  static String privateBlock(byte[] der) {
    return KeyFileIo.pem(PRIVATE, der);
  }

  private static String begin(String label) {
    return "-----BEGIN " + label + "-----";
  }

  SigningKey privateKey(SecureRandom random) {
    checkArgument(blocks.containsKey(PRIVATE), "this is a public key, but a private key is needed");
    KeyEncoding encoding = KeyEncoding.ofPrivateDer(der(PRIVATE), schemes);
    Scheme scheme = encoding.scheme();
    SigningKey key =
        ResearchSigner.key(scheme, encoding.decode(bytes -> scheme.decodeSecret(bytes, random)));
    checkArgument(
        !blocks.containsKey(PUBLIC) || decodePublic(random).equals(key.verifyingKey()), AMBIGUOUS);
    return key;
  }

  VerifyingKey publicKey(SecureRandom random) {
    checkArgument(blocks.containsKey(PUBLIC), "this is a private key, but a public key is needed");
    return blocks.containsKey(PRIVATE) ? privateKey(random).verifyingKey() : decodePublic(random);
  }

  private VerifyingKey decodePublic(SecureRandom random) {
    KeyEncoding encoding = KeyEncoding.ofPublicDer(der(PUBLIC), schemes);
    Scheme scheme = encoding.scheme();
    return new ResearchPublicKey(
        scheme, encoding.decode(bytes -> scheme.decodePublic(bytes, random)));
  }

  private byte[] der(String label) {
    try {
      return Base64.getDecoder().decode(blocks.get(label));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("a PEM block is damaged", e);
    }
  }
}
