package org.splicesig.spring.internal;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A property is wrong or missing. The message starts with its name, and holds no secret. */
final class PropertyException extends RuntimeException {
  /** Makes something from a property's value, and throws if that cannot be used. */
  interface Use<T> {
    T get() throws IOException;
  }

  PropertyException(String name, String reason) {
    this(name, reason, null);
  }

  PropertyException(String name, @Nullable String reason, @Nullable Throwable cause) {
    super(name + ": " + reason, cause);
  }

  /** Returns what {@code use} does, and blames its refusal on the property. */
  static <T> T get(String name, Use<T> use) {
    try {
      return use.get();
    } catch (IOException | IllegalArgumentException e) {
      throw new PropertyException(name, e.getMessage(), e);
    }
  }

  /** Gives a property to a builder, if it is set. */
  static <T> void set(String name, @Nullable T value, Consumer<T> setter) {
    if (value != null) {
      try {
        setter.accept(value);
      } catch (IllegalArgumentException e) {
        throw new PropertyException(name, e.getMessage(), e);
      }
    }
  }
}
