package org.splicesig.internal.keys;

import com.google.common.base.CharMatcher;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Provider;
import java.security.ProviderException;
import java.security.Security;
import java.util.OptionalInt;
import org.splicesig.SigningException;

/** A slot of a PKCS #11 library: by its id, or else the library's first. */
record TokenSlot(Path library, OptionalInt id) {
  // SunPKCS11's configuration would read these as syntax, even between quotes.
  private static final CharMatcher SYNTAX =
      CharMatcher.anyOf("\"$\\").or(CharMatcher.javaIsoControl());

  TokenSlot {
    library = library.toAbsolutePath();
    if (SYNTAX.matchesAnyOf(spelled(library))) {
      throw new BadKeyException(
          "the path of a PKCS #11 library cannot hold \", $, \\ or a control character");
    }
    if (!Files.isRegularFile(library)) {
      throw new BadKeyException("there is no PKCS #11 library at " + library);
    }
    if (id.orElse(0) < 0) {
      throw new BadKeyException("a PKCS #11 slot's id cannot be negative: " + id.orElse(0));
    }
  }

  /** Returns a new provider, with new sessions. A call that throws holds nothing. */
  TokenProvider open() {
    Provider unconfigured = Security.getProvider("SunPKCS11");
    if (unconfigured == null) {
      throw new SigningException("this Java runtime lacks the SunPKCS11 provider", null);
    }
    String slot = id.isPresent() ? "slot = " + id.getAsInt() : "slotListIndex = 0";
    try {
      return TokenProvider.configure(
          unconfigured, "library = \"" + spelled(library) + "\"\n" + slot);
    } catch (ProviderException e) {
      String cause = FailureText.root(e);
      boolean absent =
          cause.startsWith("CKR_SLOT_")
              || cause.startsWith("CKR_TOKEN_NOT_")
              || cause.startsWith("slotListIndex");
      String what = absent ? noToken() : "the PKCS #11 library " + library + " cannot be used";
      throw new SigningException(what + " (" + cause + ")", e);
    }
  }

  String noToken() {
    return "there is no token in " + this;
  }

  @Override
  public String toString() {
    return (id.isPresent() ? "slot " + id.getAsInt() : "the first slot") + " of " + library;
  }

  private static String spelled(Path library) {
    return library.toString().replace(File.separatorChar, '/');
  }
}
