package org.splicesig.gateway.internal.directory;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.splicesig.netty.internal.files.TextFiles;
import org.sqlite.SQLiteJDBCLoader;

/**
 * Loads SQLite's native library, which its driver must first unpack into a folder that allows
 * programs to run. A temporary folder that is mounted {@code noexec} does not.
 */
final class SqliteLibrary {
  /** The start of the name of the folder, which lasts only while the library is loaded. */
  static final String PREFIX = ".splicesig-sqlite";

  private static final String PROPERTY = "org.sqlite.tmpdir";

  private static boolean loaded;

  private SqliteLibrary() {}

  /** Tries the temporary folder and then {@code spare}, once for the process. */
  static synchronized void load(Path spare) throws IOException {
    String temporary = System.getProperty(PROPERTY, System.getProperty("java.io.tmpdir"));
    List<String> causes = new ArrayList<>();
    for (Path folder : List.of(Path.of(temporary), spare)) {
      try {
        if (!loaded) {
          loadFrom(folder);
          loaded = true;
        }
        return;
      } catch (IOException e) {
        causes.add(TextFiles.unreadable(folder, e).getMessage());
      }
    }
    throw new IOException(
        "SQLite's library cannot be loaded (%s); name a folder that allows it with JAVA_OPTS=-D%s=FOLDER"
            .formatted(String.join("; ", causes), PROPERTY));
  }

  private static void loadFrom(Path folder) throws IOException {
    Path unpacked = Files.createTempDirectory(folder, PREFIX);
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
