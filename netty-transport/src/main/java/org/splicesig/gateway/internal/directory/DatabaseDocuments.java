package org.splicesig.gateway.internal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.splicesig.federation.PostgresStore;
import org.splicesig.federation.trust.KeyRing;

/**
 * The documents of a gateway on PostgreSQL. Whoever needs both the database's turn to write and the
 * directory's lock takes them in that order.
 */
record DatabaseDocuments(PostgresStore store, Path directory) implements Documents {
  @Override
  public <T extends Record> T read(String name, Class<T> type) throws IOException {
    return parse(Map.of(name, store.document(name)), name, type);
  }

  static <T extends Record> T parse(Map<String, String> documents, String name, Class<T> type)
      throws IOException {
    String text = documents.get(name);
    if (text == null) {
      throw new IOException("the database has no " + name + ", so it is not a gateway's");
    }
    return StoredJson.parse("the database's " + name, text.getBytes(UTF_8), type);
  }

  @Override
  public void change(Edit edit) throws IOException {
    store.changeDocuments(
        documents -> {
          Map<String, String> before = Map.copyOf(documents);
          try (FileTransaction files = FileTransaction.begin(directory)) {
            KeyJournal.requireOwn(directory, parse(before, Directory.KEYS, KeyRing.class));
            edit.apply(
                new Draft() {
                  @Override
                  public <T extends Record> T read(String name, Class<T> type) throws IOException {
                    return parse(before, name, type);
                  }

                  @Override
                  public void write(String name, Record value) throws IOException {
                    documents.put(name, StoredJson.write(value));
                  }

                  @Override
                  public FileTransaction files() {
                    return files;
                  }
                });
            files.commit();
          }
        });
  }
}
