package org.splicesig.federation;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.splicesig.federation.internal.store.jdbc.PostgresAdmin;

/**
 * Looks after a store in PostgreSQL from outside its nodes: it makes it, backs it up, and moves it
 * to and from an SQLite file. A node needs none of this to start. Safe for any thread. The methods
 * block, and throw {@link IOException} with one line that names the cause.
 *
 * <p>Beside its tables a store has <em>documents</em>: named texts that all its processes share.
 * When one changes, every node reads its {@link NodeBuilder#trustStore} again.
 */
public final class PostgresStore {
  /** The schema that a node keeps to, unless it is given another. */
  public static final String DEFAULT_SCHEMA = "splicesig";

  /** Is given all the documents, by name. */
  public interface WithDocuments {
    void accept(Map<String, String> documents) throws IOException;
  }

  private final PostgresAdmin admin;

  /** Takes a pool of connections, which stays the caller's to close. */
  public PostgresStore(DataSource source, String schema) {
    admin = new PostgresAdmin(source, schema, new SecureRandom());
  }

  /** Makes the tables, with these documents. It overwrites nothing. */
  public void create(Map<String, String> documents) throws IOException {
    admin.create(Optional.empty(), documents);
  }

  /**
   * Does the same, with all that an SQLite store holds. No node may be using that, now or ever
   * after: two copies of one store would contradict each other. Cursors, ids and peers' places
   * carry over.
   */
  public void copyFrom(Path file, Map<String, String> documents) throws IOException {
    admin.create(Optional.of(file), documents);
  }

  /** Returns a document. */
  public String document(String name) throws IOException {
    return admin.document(name);
  }

  /**
   * Stores what {@code edit} has put in the map, unless it throws. Every other write waits
   * meanwhile, so it must be quick.
   */
  public void changeDocuments(WithDocuments edit) throws IOException {
    admin.changeDocuments(edit::accept);
  }

  /**
   * Copies the store, as it stands at one instant, into a new SQLite file, and returns its
   * documents at that instant. It may be in use.
   */
  public Map<String, String> backUp(Path file) throws IOException {
    return admin.backUp(file);
  }

  /**
   * Copies it likewise while no node is running, and then has {@code handover} put the file to use.
   * Unless that throws, no node opens these tables again.
   */
  public void moveTo(Path file, WithDocuments handover) throws IOException {
    admin.moveTo(file, handover::accept);
  }
}
