package org.splicesig.gateway.internal.directory;

import java.io.IOException;

/**
 * Where a gateway's tokens, peers, keys and purges are: in its directory's files, or in the
 * database that all its processes share. Each has the same name and the same JSON in both.
 */
interface Documents {
  /** The documents during a change, while no other runs. */
  interface Draft {
    /** Returns a document as it was before the change. */
    <T extends Record> T read(String name, Class<T> type) throws IOException;

    void write(String name, Record value) throws IOException;

    /** Returns the change to the directory's own files, which is committed no later than this. */
    FileTransaction files();
  }

  interface Edit {
    void apply(Draft draft) throws IOException;
  }

  <T extends Record> T read(String name, Class<T> type) throws IOException;

  /** Stores all that {@code edit} writes, unless it throws. */
  void change(Edit edit) throws IOException;
}
