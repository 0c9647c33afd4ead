package org.splicesig.gateway.server;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.TrustStore;
import org.splicesig.gateway.internal.config.StoreUrl;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.directory.Scope;

/**
 * What the {@code splicesig} commands do to a gateway's directory. A gateway may be running on it,
 * and takes a change in within about a second. Safe for any number of threads and processes. A
 * value that breaks a rule throws {@link IllegalArgumentException}, and changes nothing.
 */
public final class GatewayDirectory {
  /** A bearer token, without its secret. With an empty prefix it reaches every context. */
  public record TokenEntry(String name, List<String> scopes, String prefix) {}

  private final Directory directory;

  private GatewayDirectory(Directory directory) {
    this.directory = directory;
  }

  /** Makes a gateway with {@code key} and a token of every scope. It overwrites nothing. */
  public static GatewayDirectory create(Path path, String origin, String listen, SigningKey key)
      throws IOException {
    return new GatewayDirectory(Directory.create(path, origin, listen, key));
  }

  /**
   * Does the same, but on PostgreSQL if it is given a URL or {@code SPLICESIG_STORE_URL} has one.
   * It makes the tables there, which needs the driver and HikariCP.
   *
   * @param store a JDBC URL, or null. A password in it is kept in a file of its own
   * @param environment where settings and the database's password are looked up
   */
  public static GatewayDirectory create(
      Path path,
      String origin,
      String listen,
      SigningKey key,
      @Nullable String store,
      Map<String, String> environment)
      throws IOException {
    return new GatewayDirectory(
        Directory.create(
            path,
            origin,
            listen,
            key,
            Optional.ofNullable(store).map(StoreUrl::parse),
            environment));
  }

  /** Opens one, unless it is a later release's, and finishes any change that a crash cut short. */
  public static GatewayDirectory open(Path path) throws IOException {
    return new GatewayDirectory(Directory.open(path));
  }

  /** Does the same, and looks settings and a database's password up in {@code environment}. */
  public static GatewayDirectory open(Path path, Map<String, String> environment)
      throws IOException {
    return new GatewayDirectory(Directory.open(path, environment));
  }

  /** Returns the file in which {@link #create} has put the first token. */
  public Path firstTokenFile() {
    return directory.path().resolve(Directory.FIRST_TOKEN);
  }

  /** Returns why the gateway will not start, if it is to serve beyond loopback with no TLS. */
  public Optional<String> exposure() throws IOException {
    return directory.exposure();
  }

  /** Returns the name that the gateway signs as. */
  public String origin() throws IOException {
    return directory.config().origin();
  }

  /** Returns the URL for peers to dial, as far as the settings show it. */
  public Optional<String> urlForPeers() throws IOException {
    return directory.config().urlForPeers();
  }

  /**
   * Fetches the key document of the gateway at a URL, and trusts none of it. One in this gateway's
   * own name is refused.
   */
  public FetchedKeys fetchKeys(String url) throws IOException {
    var fetched = new FetchedKeys(url, directory.fetchKeys(url));
    String claimed = fetched.document().origin();
    if (claimed.equals(origin())) {
      throw new IOException(
          url + " says that it is " + claimed + ", which is this gateway; nothing is pinned");
    }
    return fetched;
  }

  /** Returns the scopes that a token can have. */
  public static List<String> scopes() {
    return Stream.of(Scope.values()).map(Scope::toString).toList();
  }

  /** Returns the tokens. */
  public List<TokenEntry> tokens() throws IOException {
    return directory.tokens().tokens().stream()
        .map(
            it ->
                new TokenEntry(
                    it.name(), it.scopes().stream().map(Scope::toString).toList(), it.prefix()))
        .toList();
  }

  /** Adds a token and returns its secret, which is not stored. */
  public String addToken(TokenEntry token) throws IOException {
    return directory.addToken(
        token.name(), token.scopes().stream().map(Scope::parse).collect(toSet()), token.prefix());
  }

  /** Removes a token. */
  public void removeToken(String name) throws IOException {
    directory.removeToken(name);
  }

  /** Returns the peers, and the gateway's own public keys. */
  public TrustStore trust() {
    return directory;
  }

  /**
   * Removes a peer, if the origin still is one, and has the gateway free all that it has written:
   * now, or when it next starts. Returns whether it was a peer.
   */
  public boolean purgePeer(String origin) throws IOException {
    return directory.purgePeer(origin);
  }

  /** Replaces {@code signing.key} with a new key, by default of the same algorithm. */
  public VerifyingKey rotateKey(Optional<Algorithm> algorithm) throws IOException {
    return directory.ownKeys().rotate(algorithm);
  }

  /**
   * Moves to a key that exists already, once it has signed.
   *
   * @param settings a copy of the settings whose {@code [key]} reaches it, and which replaces them
   * @param environment where a key's password or PIN is looked up
   */
  public void rotateKey(Path settings, VerifyingKey next, Map<String, String> environment)
      throws IOException {
    directory.ownKeys().rotate(settings, next, environment);
  }

  /** Has the current key revoke a retired one. */
  public void revokeKey(KeyId id, Map<String, String> environment) throws IOException {
    directory.ownKeys().revoke(id, environment);
  }

  /**
   * Copies the gateway to a directory that is new or empty. Returns a line for each thing that a
   * restore will find changed or missing.
   */
  public List<String> backUp(Path to) throws IOException {
    return directory.backUp(to);
  }

  /**
   * Moves a stopped gateway from SQLite to the database at a JDBC URL, and returns the new name of
   * its file. Open the directory again afterwards.
   */
  public Path moveToPostgres(String store, Map<String, String> environment) throws IOException {
    return directory.moveToPostgres(StoreUrl.parse(store), environment);
  }

  /**
   * Moves a gateway, all of whose processes are stopped, back. Open the directory again afterwards.
   */
  public void moveToSqlite() throws IOException {
    directory.moveToSqlite();
  }
}
