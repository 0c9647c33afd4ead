package org.splicesig.cli.gateway;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.BindException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.regex.Pattern;
import org.splicesig.SigningException;

/**
 * Tells a start that may succeed later, with nothing changed, from one that an operator must mend.
 */
final class StartFailures {
  /**
   * What a key says when it is set up wrongly. A wrong PIN above all must not be tried again, since
   * that locks the token.
   */
  private static final Pattern WRONG_SETTING =
      Pattern.compile(
          "refused the PIN|CKR_PIN_|needs a PIN|has no key '|does not match the public key|could not be started");

  /**
   * The states of a database that cannot be reached, is starting or stopping, or is full of
   * clients.
   */
  private static final Pattern DATABASE_AWAY = Pattern.compile("0800[136]|57P0[123]|53300");

  private StartFailures() {}

  static boolean mayPass(IOException failure, Path directory) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof UnknownHostException) {
        return true;
      }
      if (cause instanceof SQLException database
          && (cause instanceof SQLTransientConnectionException
              || DATABASE_AWAY.matcher(String.valueOf(database.getSQLState())).matches())) {
        return true;
      }
      if (cause instanceof BindException) {
        return !String.valueOf(cause.getMessage()).contains("Permission denied");
      }
      if (cause instanceof SigningException) {
        // One with no cause is about a signature that the key did give, and would give again.
        return cause.getCause() != null
            && !WRONG_SETTING.matcher(String.valueOf(cause.getMessage())).find();
      }
      if (cause instanceof NoSuchFileException missing && missing.getFile() != null) {
        return isKeptElsewhere(Path.of(missing.getFile()), directory);
      }
    }
    return false;
  }

  /** Such a file may be on a disk that is not mounted yet, or be written by another service. */
  private static boolean isKeptElsewhere(Path file, Path directory) {
    return Files.isSymbolicLink(file)
        || !file.toAbsolutePath().normalize().startsWith(directory.toAbsolutePath().normalize());
  }
}
