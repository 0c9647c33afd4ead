package org.splicesig.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A file that a command writes once its work is done. */
public final class OutputFile {
  /** The name that stands for standard output. */
  public static final Path STANDARD_OUTPUT = Path.of("-");

  private OutputFile() {}

  /** Refuses an option's file that is one of the command's own inputs. */
  public static void checkNotRead(String option, Path file, List<Path> sources) throws IOException {
    for (Path source : sources) {
      if (Files.isRegularFile(file) && Files.exists(source) && Files.isSameFile(file, source)) {
        throw new CommandException(option + " " + file + " would overwrite a file that is read");
      }
    }
  }

  /** A run can take minutes, so a mistyped name is caught before it. */
  public static void checkWritable(Path file) {
    Path directory = file.toAbsolutePath().getParent();
    if (directory == null || Files.isDirectory(file)) {
      throw new CommandException(file + " is a directory");
    }
    if (!Files.isDirectory(directory)) {
      throw new CommandException(file + ": no such directory");
    }
    if (!Files.isWritable(Files.exists(file) ? file : directory)) {
      throw new CommandException(file + ": permission denied");
    }
  }
}
