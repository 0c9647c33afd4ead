package org.splicesig.cli.verify;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.PublicKeyFile;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.KeyArgument;
import org.splicesig.cli.schemes.ResearchOption;

/** The keys that a run trusts: each for its origin, or one for whichever origin a line names. */
final class KeysForRun {
  /** Lines choose their origins, so only this many are remembered at once. */
  private static final int MAX_ORIGINS = 4096;

  private final TrustedKeys keys = TrustedKeys.empty();
  private final Set<String> admitted = new HashSet<>();
  private final @Nullable VerifyingKey forAnyOrigin;

  private KeysForRun(@Nullable VerifyingKey forAnyOrigin) {
    this.forAnyOrigin = forAnyOrigin;
  }

  /** Trusts a key document for the origin that it names, and a single key for any. */
  static KeysForRun of(PublicKeyFile file) throws IOException {
    if (file instanceof PublicKeyFile.Document listed) {
      KeysForRun trust = new KeysForRun(null);
      listed.addTo(trust.keys, listed.document().origin());
      return trust;
    }
    return new KeysForRun(file.keys().get(0));
  }

  static KeysForRun read(
      List<KeyArgument> arguments, @Nullable String defaultOrigin, ResearchOption research)
      throws IOException {
    if (defaultOrigin == null && arguments.size() == 1 && arguments.get(0).origin() == null) {
      return of(research.publicKeys(arguments.get(0).file()));
    }
    KeysForRun trust = new KeysForRun(null);
    boolean defaultHasKey = false;
    for (KeyArgument key : arguments) {
      String origin = key.origin() == null ? defaultOrigin : key.origin();
      if (origin == null) {
        // Key documents too: one origin's could otherwise name another, and sign for it.
        throw new CommandException(
            "with several keys each needs an origin: give --key ORIGIN=%s, or --origin NAME"
                .formatted(key.file()));
      }
      defaultHasKey |= origin.equals(defaultOrigin);
      research.publicKeys(key.file()).addTo(trust.keys, origin);
    }
    if (defaultOrigin != null && !defaultHasKey) {
      throw new CommandException(
          "no key is for --origin " + defaultOrigin + ": each --key names another origin");
    }
    return trust;
  }

  TrustedKeys keys() {
    return keys;
  }

  /** Returns whether {@link #admit} would make {@link #keys} forget the origins before this one. */
  boolean wouldForget(String origin) {
    return admitted.size() == MAX_ORIGINS && !admitted.contains(origin);
  }

  /** Makes {@link #keys} ready to judge a message that names {@code origin}. */
  void admit(String origin) {
    if (forAnyOrigin == null) {
      return;
    }
    if (wouldForget(origin)) {
      for (String old : admitted) {
        keys.remove(old, forAnyOrigin.id());
      }
      admitted.clear();
    }
    if (admitted.add(origin)) {
      keys.add(origin, forAnyOrigin);
    }
  }
}
