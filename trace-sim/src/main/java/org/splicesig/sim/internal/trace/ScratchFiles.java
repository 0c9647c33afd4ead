package org.splicesig.sim.internal.trace;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Temporary files that go when they are closed, or when the process ends. */
public final class ScratchFiles {
  private ScratchFiles() {}

  public static FileChannel open() throws IOException {
    return FileChannel.open(
        Files.createTempFile("splicesig-sim", null),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Reads the file from its start. */
  public static DataInputStream reader(FileChannel file) throws IOException {
    return new DataInputStream(
        new BufferedInputStream(Channels.newInputStream(file.position(0)), 1 << 16));
  }

  public static DataOutputStream writer(FileChannel file) {
    return new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
  }
}
