package org.splicesig.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Utf16;

/**
 * What a key file holds, and which key that means. All its entries must be the same key, apart from
 * the certificates of that key's issuers; a file that leaves a choice is refused.
 */
public final class KeyContents {
  static final int MAX_BYTES = 1 << 20;

  private static final int MAX_KEYS = 4;
  private static final int MAX_CERTIFICATES = 16;
  private static final String NO_KEY =
      "no key found; expected a key or certificate as PEM, DER, base64, OpenSSH, JWK or JKS";
  private static final String AMBIGUOUS =
      "ambiguous: there are several different keys; keep only the one that is meant";

  private final List<KeyEntry> entries;

  private KeyContents(List<KeyEntry> entries) {
    this.entries = entries;
    int certificates = all(KeyEntry.Certificate.class).size();
    if (certificates > MAX_CERTIFICATES
        || entries.size() - certificates > MAX_KEYS
        || all(KeyEntry.Encrypted.class).size() > 1) {
      throw new BadKeyException(AMBIGUOUS);
    }
  }

  /** Lists the PEM blocks and OpenSSH lines in {@code text}, or reads it as a JWK or bare key. */
  public static KeyContents of(String text) {
    checkSize(text.length());
    // A byte-order mark is in the middle when two files were joined.
    String clean = text.replace("\uFEFF", "");
    if (clean.isBlank()) {
      throw new BadKeyException("empty, where a key was expected");
    }
    if (KeyDocumentReader.resembles(clean)) {
      throw new BadKeyException(
          "this is a key document, where one key is needed; take the current one out with:"
              + " jq -r '.keys[] | select(.status == \"current\").public_key' FILE > NEW");
    }
    if (clean.stripLeading().startsWith("{") && clean.contains("\"kty\"")) {
      return new KeyContents(List.of(Jwk.entry(clean)));
    }
    List<KeyEntry> entries = new ArrayList<>(Pem.entries(clean));
    entries.addAll(OpenSsh.publicLines(clean));
    if (entries.isEmpty()) {
      entries.add(BareKey.ofText(clean).orElseThrow(() -> new BadKeyException(NO_KEY)));
    }
    return new KeyContents(entries);
  }

  static KeyContents of(byte[] file) {
    checkSize(file.length);
    if (Jks.isKeyStore(file)) {
      return new KeyContents(Jks.entries(file));
    }
    if (isRawKey(file)) {
      return new KeyContents(List.of(BareKey.raw(file, "cat FILE")));
    }
    String text = text(file);
    // DER starts with a SEQUENCE's tag, the digit 0, and text has no bytes as low as its other
    // tags.
    boolean der = text.startsWith("0") && text.chars().anyMatch(c -> c > 0 && c < '\t');
    return der ? new KeyContents(List.of(Der.entry(file))) : of(text);
  }

  /** Returns whether a file is a key's raw bytes, whatever text some of them may spell. */
  static boolean isRawKey(byte[] file) {
    return BareKey.isRaw(file) && !Utf8.isWellFormed(file);
  }

  /** Decodes a key file as UTF-8 or UTF-16, and drops its byte-order marks. */
  public static String text(byte[] file) {
    ByteBuffer bytes = ByteBuffer.wrap(file);
    Charset charset = UTF_8;
    if (Utf16.startsText(bytes)) {
      charset = Utf16.hasMark(bytes) || file[0] == 0 ? UTF_16 : UTF_16LE;
    }
    return new String(file, charset).replace("\uFEFF", "");
  }

  /** Returns the public key, and never needs a password. */
  public VerifyingKey publicKey() {
    List<VerifyingKey> keys = publicKeys();
    if (keys.isEmpty()) {
      throw new BadKeyException("this is a private key, but a public key is needed");
    }
    all(KeyEntry.Private.class).forEach(entry -> keys.add(entry.key().get().verifyingKey()));
    checkSame(keys);
    return keys.get(0);
  }

  /** Returns the private key, and asks for the password only if it is encrypted. */
  public InMemoryKey privateKey(Supplier<char @Nullable []> password) {
    if (entries.get(0) instanceof KeyEntry.Raw entry) {
      throw new BadKeyException(entry.doubt());
    }
    List<InMemoryKey> secrets = new ArrayList<>();
    all(KeyEntry.Private.class).forEach(entry -> secrets.add(entry.key().get()));
    for (KeyEntry.Encrypted entry : all(KeyEntry.Encrypted.class)) {
      char[] given = password.get();
      if (given == null) {
        throw new BadKeyException("the key is encrypted, and no password was given");
      }
      secrets.add(entry.open().apply(given));
    }
    if (secrets.isEmpty()) {
      throw new BadKeyException(
          "this is a %s, but a private key is needed"
              .formatted(all(KeyEntry.Public.class).isEmpty() ? "certificate" : "public key"));
    }
    List<VerifyingKey> keys = publicKeys();
    secrets.forEach(secret -> keys.add(secret.verifyingKey()));
    checkSame(keys);
    return secrets.get(0);
  }

  private List<VerifyingKey> publicKeys() {
    List<VerifyingKey> keys = new ArrayList<>();
    all(KeyEntry.Public.class).forEach(entry -> keys.add(entry.key().get()));
    all(KeyEntry.Raw.class).forEach(entry -> keys.add(entry.key().get()));
    List<TBSCertificate> chain =
        all(KeyEntry.Certificate.class).stream()
            .map(KeyEntry.Certificate::body)
            .distinct()
            .toList();
    if (!chain.isEmpty()) {
      keys.add(PublicKeys.of(leaf(chain).getSubjectPublicKeyInfo()));
    }
    return keys;
  }

  /** Returns the first certificate, provided that it alone issued none of the others. */
  private static TBSCertificate leaf(List<TBSCertificate> chain) {
    for (int i = 0; i < chain.size(); i++) {
      if (issuedAnother(chain.get(i), chain) != (i > 0)) {
        throw new BadKeyException(
            "ambiguous: there are several certificates, and they are not one chain, leaf first");
      }
    }
    return chain.get(0);
  }

  private static boolean issuedAnother(TBSCertificate issuer, List<TBSCertificate> chain) {
    return BadKeyException.orRefuse(
        "a certificate's name is damaged",
        () ->
            chain.stream()
                .anyMatch(
                    other ->
                        !other.equals(issuer) && other.getIssuer().equals(issuer.getSubject())));
  }

  private <E extends KeyEntry> List<E> all(Class<E> kind) {
    return ImmutableList.copyOf(Iterables.filter(entries, kind));
  }

  private static void checkSame(List<VerifyingKey> keys) {
    if (keys.stream().distinct().count() > 1) {
      throw new BadKeyException(AMBIGUOUS);
    }
  }

  private static void checkSize(int length) {
    if (length > MAX_BYTES) {
      throw new BadKeyException("too large for a key: the limit is 1 MiB");
    }
  }
}
