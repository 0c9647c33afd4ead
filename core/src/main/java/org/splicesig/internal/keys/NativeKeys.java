package org.splicesig.internal.keys;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.spi.NativeProvider;

/** Hands keys to a {@link NativeProvider}, which it loads for the first key that it wants. */
final class NativeKeys {
  static final String DEFAULT_PROVIDER = "BouncyCastle";
  static final Handover ABSENT = new Handover(DEFAULT_PROVIDER, null);

  private static final String SWITCH = "splicesig.native";
  private static final Supplier<Optional<NativeKeys>> INSTALLED =
      Suppliers.memoize(NativeKeys::find);

  /**
   * What came of offering one key.
   *
   * @param provider who works with the key, and why, if the native provider should have
   * @param operation null if the key stays with BouncyCastle
   */
  record Handover(String provider, @Nullable NativeOperation operation) {}

  /** The outcome of the one attempt to load the provider. */
  private record Loaded(@Nullable Provider provider, String failure) {}

  private interface Importer {
    NativeOperation open(KeyFactory factory) throws GeneralSecurityException;
  }

  private final NativeProvider service;
  private final Supplier<Loaded> loaded = Suppliers.memoize(this::load);

  NativeKeys(NativeProvider service) {
    this.service = service;
  }

  /** Offers a key to the installed provider, if there is one and it is not switched off. */
  static Handover offer(CheckedPublicKey key) {
    return installed().map(keys -> keys.take(key)).orElse(ABSENT);
  }

  static Handover offer(InMemoryKey key) {
    return installed().map(keys -> keys.take(key)).orElse(ABSENT);
  }

  // Any value but "true" is off, so that "no", "off" and "0" do what was meant.
  private static Optional<NativeKeys> installed() {
    return Boolean.parseBoolean(System.getProperty(SWITCH, "true"))
        ? INSTALLED.get()
        : Optional.empty();
  }

  // The context class loader is that of whichever thread happens to use a key first.
  private static Optional<NativeKeys> find() {
    try {
      return ServiceLoader.load(NativeProvider.class, NativeProvider.class.getClassLoader())
          .findFirst()
          .map(NativeKeys::new);
    } catch (ServiceConfigurationError | LinkageError incomplete) {
      return Optional.empty();
    }
  }

  private Loaded load() {
    try {
      return new Loaded(service.load(), "");
    } catch (LinkageError | RuntimeException e) {
      return new Loaded(null, Ascii.truncate(FailureText.root(e), 400, "..."));
    }
  }

  Handover take(CheckedPublicKey key) {
    return take(
        key,
        factory -> {
          PublicKey imported = factory.generatePublic(new X509EncodedKeySpec(key.encoded()));
          return NativeOperation.of(
              key.scheme(), JcaOperation.verifying(key.scheme(), imported, factory.getProvider()));
        });
  }

  Handover take(InMemoryKey key) {
    CheckedPublicKey pair = key.publicKey();
    return take(
        pair,
        factory -> {
          PrivateKey imported = factory.generatePrivate(new PKCS8EncodedKeySpec(key.shortPkcs8()));
          var signing =
              NativeOperation.of(
                  pair.scheme(),
                  JcaOperation.signing(pair.scheme(), imported, factory.getProvider()));
          // Queues do not check what a key in memory signs, so a misread key must show here.
          byte[] probe = {};
          if (!pair.verifyOnBouncyCastle(probe, signing.sign(probe))) {
            throw new BadKeyException("the test signature does not verify");
          }
          return signing;
        });
  }

  private Handover take(CheckedPublicKey key, Importer importer) {
    Optional<String> type = service.keyType(key.algorithm());
    if (type.isEmpty()) {
      return ABSENT;
    }
    Provider provider = loaded.get().provider();
    if (provider == null) {
      return declined("did not load: " + loaded.get().failure());
    }
    try {
      return new Handover(
          service.name(), importer.open(KeyFactory.getInstance(type.get(), provider)));
    } catch (GeneralSecurityException | LinkageError | RuntimeException e) {
      return declined("cannot take this key");
    }
  }

  private Handover declined(String why) {
    return new Handover(DEFAULT_PROVIDER + " (" + service.name() + " " + why + ")", null);
  }
}
