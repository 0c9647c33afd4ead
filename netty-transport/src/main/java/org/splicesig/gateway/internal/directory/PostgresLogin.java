package org.splicesig.gateway.internal.directory;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.splicesig.federation.PostgresStore;
import org.splicesig.gateway.internal.config.StoreSettings;
import org.splicesig.gateway.internal.config.StoreUrl;

/**
 * The way to a gateway's database. The driver and the pool are optional libraries, which only
 * {@link PostgresConnections} names.
 */
public final class PostgresLogin {
  /** Connections that are kept open until it is closed. */
  public record Pool(DataSource source, Closeable closer) {}

  private final StoreUrl url;
  private final Map<String, String> secrets;

  PostgresLogin(StoreUrl url, StoreSettings settings, Map<String, String> environment)
      throws IOException {
    this.url = url;
    secrets = new HashMap<>(url.secrets());
    if (settings.namesPassword() || url.password().isEmpty()) {
      settings.password(environment).ifPresent(password -> secrets.put("password", password));
    }
    for (String name : List.of("org.postgresql.Driver", "com.zaxxer.hikari.HikariDataSource")) {
      try {
        Class.forName(name, /* initialize= */ false, PostgresLogin.class.getClassLoader());
      } catch (ClassNotFoundException e) {
        throw new IOException(
            "a store on PostgreSQL needs the libraries org.postgresql:postgresql and com.zaxxer:HikariCP",
            e);
      }
    }
  }

  public String schema() {
    return url.schema();
  }

  /** Returns the store for a command, which connects for each step and has nothing to close. */
  PostgresStore unpooled() {
    return new PostgresStore(PostgresConnections.unpooled(url.forDriver(), secrets), schema());
  }

  /** Connects, for a server. */
  public Pool openPool() throws IOException {
    return PostgresConnections.pool(url.forDriver(), secrets);
  }
}
