package org.splicesig.internal.keys;

import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import com.google.common.primitives.Ints;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;

/** A Java key store in the JKS format, which the JDK reads. */
final class Jks {
  private static final int JKS_MAGIC = 0xfeedfeed;
  private static final int JCEKS_MAGIC = 0xcececece;

  private Jks() {}

  static boolean isKeyStore(byte[] file) {
    return file.length >= Integer.BYTES
        && (Ints.fromByteArray(file) == JKS_MAGIC || Ints.fromByteArray(file) == JCEKS_MAGIC);
  }

  /** Returns the store's one private key with its certificate, or else its one certificate. */
  static List<KeyEntry> entries(byte[] file) {
    // To read JCEKS, the JDK deserialises Java objects from the file.
    if (Ints.fromByteArray(file) == JCEKS_MAGIC) {
      throw new BadKeyException("this is a JCEKS key store; " + extract(""));
    }
    try {
      KeyStore store = KeyStore.getInstance("JKS");
      // The store's password only guards a checksum. Each private key has a password of its own.
      store.load(new ByteArrayInputStream(file), null);
      String alias = onlyAlias(store);
      KeyEntry certificate = Der.entry(store.getCertificate(alias).getEncoded());
      return store.isKeyEntry(alias)
          ? List.of(certificate, new KeyEntry.Encrypted(password -> open(store, alias, password)))
          : List.of(certificate);
    } catch (BadKeyException e) {
      throw e;
    } catch (GeneralSecurityException | IOException | RuntimeException e) {
      throw new BadKeyException("the JKS key store is damaged or cut short", e);
    }
  }

  private static String onlyAlias(KeyStore store) throws GeneralSecurityException {
    List<String> all = Collections.list(store.aliases());
    List<String> keys = new ArrayList<>();
    for (String alias : all) {
      if (store.isKeyEntry(alias)) {
        keys.add(alias);
      }
    }
    List<String> candidates = keys.isEmpty() ? all : keys;
    if (candidates.isEmpty()) {
      throw new BadKeyException("no key found: this JKS key store is empty");
    }
    if (candidates.size() > 1) {
      throw new BadKeyException(
          "ambiguous: this JKS key store has several keys; " + extract(" -srcalias ALIAS"));
    }
    return candidates.get(0);
  }

  private static String extract(String choice) {
    return "convert it with: keytool -importkeystore -srckeystore FILE%s -destkeystore NEW -deststoretype JKS"
        .formatted(choice);
  }

  private static InMemoryKey open(KeyStore store, String alias, char[] password) {
    byte[] pkcs8;
    try {
      pkcs8 = store.getKey(alias, password).getEncoded();
    } catch (GeneralSecurityException | RuntimeException e) {
      throw new BadKeyException(Encryption.WRONG_PASSWORD, e);
    }
    return PrivateKeys.of(
        orRefuse(Encryption.WRONG_PASSWORD, () -> PrivateKeyInfo.getInstance(pkcs8)));
  }
}
