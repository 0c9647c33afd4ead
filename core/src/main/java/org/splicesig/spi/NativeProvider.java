package org.splicesig.spi;

import java.security.Provider;
import java.util.Optional;

/**
 * The service through which {@code splicesig-native} offers faster root operations. Making an
 * instance, and every method but {@link #load}, must load no native code.
 */
public interface NativeProvider {
  /** Returns the name that users see. */
  String name();

  /**
   * Returns the name of the provider's key factory for an algorithm, as {@code
   * VerifyingKey.algorithm} spells it, if the provider should have such keys. It should only where
   * it is faster than BouncyCastle, and accepts no signature that BouncyCastle refuses.
   */
  Optional<String> keyType(String algorithm);

  /**
   * Returns the provider, unregistered, or throws a {@link LinkageError} or unchecked exception.
   */
  Provider load();
}
