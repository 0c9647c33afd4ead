package org.splicesig.cli.sign;

import java.io.IOException;
import java.nio.file.Path;
import org.splicesig.SigningKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import picocli.CommandLine.Option;

/** The options that say which key signs. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class SigningKeyOptions {
  private static final String PASSWORD_VARIABLE = "SPLICESIG_KEY_PASSWORD";

  @Option(
      names = "--key",
      required = true,
      paramLabel = "FILE",
      description =
          "The private key. If it is encrypted, the password comes from "
              + PASSWORD_VARIABLE
              + " or a prompt.")
  private Path file;

  /** Returns the key, asking for its password if need be. */
  public SigningKey open(Session session) throws IOException {
    return SigningKey.read(file, () -> password(session));
  }

  private char[] password(Session session) {
    String given = session.environment().get(PASSWORD_VARIABLE);
    if (given != null) {
      return Text.requireDecoded(PASSWORD_VARIABLE, given).toCharArray();
    }
    return session
        .askPassword()
        .apply(Text.printable("Password for " + file + ": "))
        .orElseThrow(
            () ->
                new CommandException(
                    file
                        + ": the key is encrypted, and there is no terminal to ask for its"
                        + " password; set "
                        + PASSWORD_VARIABLE));
  }
}
