package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The documents of a gateway on SQLite, which are files in its directory. */
record FileDocuments(Path directory) implements Documents {
  @Override
  public <T extends Record> T read(String name, Class<T> type) throws IOException {
    Path file = directory.resolve(name);
    return type == Purges.class && Files.notExists(file, LinkOption.NOFOLLOW_LINKS)
        ? type.cast(Purges.NONE)
        : StoredJson.read(file, type);
  }

  @Override
  public void change(Edit edit) throws IOException {
    try (FileTransaction files = FileTransaction.begin(directory)) {
      edit.apply(
          new Draft() {
            @Override
            public <T extends Record> T read(String name, Class<T> type) throws IOException {
              return FileDocuments.this.read(name, type);
            }

            @Override
            public void write(String name, Record value) throws IOException {
              files.write(name, StoredJson.write(value));
            }

            @Override
            public FileTransaction files() {
              return files;
            }
          });
      files.commit();
    }
  }
}
