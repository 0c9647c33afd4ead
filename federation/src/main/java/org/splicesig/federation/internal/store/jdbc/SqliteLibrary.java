package org.splicesig.federation.internal.store.jdbc;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.spi.LeastVersion;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite's native library, which its driver must first unpack into a folder that allows
 * programs to run. A temporary folder that is mounted {@code noexec} does not.
 */
final class SqliteLibrary {
  private static final String PROPERTY = "org.sqlite.tmpdir";

  private static boolean loaded;

  private SqliteLibrary() {}

  /** Tries the temporary folder and then the store's own, once for the process. */
  static synchronized void load(Path store) throws IOException {
    LeastVersion.require(
        "sqlite-jdbc", "3.47", () -> new SQLiteConfig().newConnectionConfig().isGetGeneratedKeys());
    if (loaded || System.getProperty("org.sqlite.lib.path") != null) {
      return;
    }
    String temporary = System.getProperty(PROPERTY, System.getProperty("java.io.tmpdir"));
    List<String> causes = new ArrayList<>();
    for (Path folder : List.of(Path.of(temporary), store.toAbsolutePath().resolveSibling(""))) {
      try {
        // Named after the store, so that what copies the other files of its folder leaves it out.
        loadInto(Files.createTempDirectory(folder, store.getFileName() + ".library"));
        loaded = true;
        return;
      } catch (FileSystemException e) {
        causes.add(folder + ": it is missing, or cannot be written");
      } catch (IOException e) {
        causes.add(folder + ": " + e.getMessage());
      }
    }
    throw new IOException(
        "SQLite's library cannot be loaded (%s); name a folder that allows it with the Java option -D%s=FOLDER"
            .formatted(String.join("; ", causes), PROPERTY));
  }

  private static void loadInto(Path unpacked) throws IOException {
    String before = System.setProperty(PROPERTY, unpacked.toString());
    try {
      // Asked first, since the driver would log a stack trace.
      Path probe = Files.createFile(unpacked.resolve("probe"));
      if (probe.toFile().setExecutable(true) && !Files.isExecutable(probe)) {
        throw new IOException("it is mounted noexec");
      }
      SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      Throwables.throwIfInstanceOf(e, IOException.class);
      throw new IOException(e.getMessage(), e);
    } finally {
      if (before == null) {
        System.clearProperty(PROPERTY);
      } else {
        System.setProperty(PROPERTY, before);
      }
      // The driver leaves this to an exit that a server never makes.
      try {
        MoreFiles.deleteRecursively(unpacked, RecursiveDeleteOption.ALLOW_INSECURE);
      } catch (IOException e) {
        // Windows does not delete a library that is loaded.
      }
    }
  }
}
