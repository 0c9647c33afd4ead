package org.splicesig.gateway.internal.directory;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.splicesig.KeyDocument;
import org.splicesig.SigningKey;
import org.splicesig.federation.PostgresStore;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.config.SettingVariables;
import org.splicesig.gateway.internal.config.StoreSettings;
import org.splicesig.gateway.internal.config.StoreUrl;
import org.splicesig.netty.internal.files.TextFiles;
import org.splicesig.netty.internal.outbound.KeysRequest;
import org.splicesig.netty.internal.websocket.WebSocketTransport;

/**
 * The files of one gateway, and its documents, which may be in a database. Safe for any number of
 * threads and processes.
 */
public final class Directory implements TrustStore {
  public static final String CONFIG = "splicesig.toml";
  public static final String PRIVATE_KEY = "signing.key";
  public static final String PUBLIC_KEY = "signing.pub";
  public static final String FIRST_TOKEN = "token";
  public static final String TOKENS = "tokens.json";
  public static final String PEERS = "peers.json";
  public static final String KEYS = "keys.json";
  public static final String PURGES = "purges.json";
  public static final String STORE = "store.db";
  public static final String STORE_PASSWORD = "store.password";

  private static final List<String> FILES =
      List.of(
          CONFIG,
          PRIVATE_KEY,
          PUBLIC_KEY,
          FIRST_TOKEN,
          TOKENS,
          PEERS,
          KEYS,
          PURGES,
          STORE,
          STORE_PASSWORD);

  private final Path path;
  private final Map<String, String> environment;
  private final Optional<PostgresLogin> login;
  private final Optional<PostgresStore> database;
  private final Documents documents;

  private Directory(
      Path path,
      Map<String, String> environment,
      Optional<PostgresLogin> login,
      Optional<PostgresStore> database) {
    this.path = path;
    this.environment = environment;
    this.login = login;
    this.database = database;
    documents =
        database.isPresent()
            ? new DatabaseDocuments(database.get(), path)
            : new FileDocuments(path);
  }

  private Directory(Path path, Map<String, String> environment, Optional<PostgresLogin> login) {
    this(path, environment, login, login.map(PostgresLogin::unpooled));
  }

  /**
   * Makes a gateway on SQLite with {@code key} and a token of every scope. It overwrites nothing.
   */
  public static Directory create(Path path, String origin, String listen, SigningKey key)
      throws IOException {
    return create(path, origin, listen, key, Optional.empty(), Map.of());
  }

  /** Does the same, on PostgreSQL if it is given a URL, or the environment has one. */
  public static Directory create(
      Path path,
      String origin,
      String listen,
      SigningKey key,
      Optional<StoreUrl> given,
      Map<String, String> environment)
      throws IOException {
    String config = Config.template(origin, listen);
    StoreSettings variables = Config.parse(config, path.resolve(CONFIG), path, environment).store();
    if (given.isPresent() && variables.url().isPresent() && !given.equals(variables.url())) {
      throw new IOException("SPLICESIG_STORE_URL names another store than the one that is given");
    }
    Optional<PostgresLogin> login = login(given.or(variables::url), variables, environment);
    // A password that came in a variable is written nowhere.
    Optional<StoreUrl> url = given.or(() -> variables.url().map(StoreUrl::withoutSecrets));
    PrivateFiles.createDirectories(path);
    try (FileTransaction change = FileTransaction.begin(path)) {
      for (String name : FILES) {
        if (Files.exists(path.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
          throw new IOException(path.resolve(name) + ": already exists; init overwrites nothing");
        }
      }
      String secret = Token.newSecret();
      var tokens = new Tokens(List.of(Token.of("admin", secret, EnumSet.allOf(Scope.class), "")));
      var peers = new PeerList(List.of(), List.of());
      var keys = new KeyRing(List.of());
      key.write(change.stage(PRIVATE_KEY));
      change.write(PUBLIC_KEY, key.verifyingKey().toPem());
      change.write(FIRST_TOKEN, secret + "\n");
      if (url.isPresent()) {
        // The first key is what tells that the directory and the database belong together.
        keys = keys.withCurrent(key.verifyingKey());
        StoreMove.stageSettings(change, config, url.get());
        login
            .orElseThrow()
            .unpooled()
            .create(StoreMove.documents(tokens, peers, keys, Purges.NONE));
      } else {
        change.write(CONFIG, config);
        change.write(TOKENS, StoredJson.write(tokens));
        change.write(PEERS, StoredJson.write(peers));
      }
      change.write(KEYS, StoredJson.write(keys));
      change.commit();
    }
    return new Directory(path, environment, login);
  }

  /** Opens one with this process's environment. */
  public static Directory open(Path path) throws IOException {
    return open(path, System.getenv());
  }

  /**
   * Opens a gateway's directory, unless it is a later release's, and finishes any change that a
   * crash cut short.
   *
   * @param environment where settings and a database's password are looked up
   */
  public static Directory open(Path path, Map<String, String> environment) throws IOException {
    Config.requireFormat(path.resolve(CONFIG));
    FileTransaction.recover(path);
    try {
      Files.readAttributes(path.resolve(CONFIG), BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      throw new IOException(path + ": has no " + CONFIG + "; 'splicesig init' makes a gateway", e);
    }
    StoreSettings store = StoreSettings.read(path.resolve(CONFIG), environment);
    return new Directory(path, environment, login(store.url(), store, environment));
  }

  private static Optional<PostgresLogin> login(
      Optional<StoreUrl> url, StoreSettings settings, Map<String, String> environment)
      throws IOException {
    return url.isEmpty()
        ? Optional.empty()
        : Optional.of(new PostgresLogin(url.get(), settings, environment));
  }

  /** Returns the way to its database, if it is on PostgreSQL. */
  public Optional<PostgresLogin> login() {
    return login;
  }

  /** Returns whether other processes, each with a directory of its own, may share its documents. */
  public boolean isShared() {
    return database.isPresent();
  }

  /** Returns the same directory, whose database is reached through {@code pool}. */
  public Directory through(DataSource pool) {
    return new Directory(
        path, environment, login, login.map(it -> new PostgresStore(pool, it.schema())));
  }

  public Path path() {
    return path;
  }

  /** Reads the settings, from the file and the environment. */
  public Config config() throws IOException {
    return Config.read(path.resolve(CONFIG), environment);
  }

  /** Fetches the key document of the gateway at a URL, by the way that a link to it would take. */
  public KeyDocument fetchKeys(String url) throws IOException {
    return KeysRequest.fetch(
        config().connectorToPeers(environment), WebSocketTransport.gatewayAt(url));
  }

  /** Claims the directory for one server, until the claim is closed or the process ends. */
  public Closeable claim() throws IOException {
    return Locks.tryLock(path.resolve(".serve.lock"))
        .orElseThrow(() -> new IOException(path + ": is in use by another gateway"));
  }

  public Tokens tokens() throws IOException {
    return documents.read(TOKENS, Tokens.class);
  }

  /** Adds a token and returns its secret, which is not stored. */
  public String addToken(String name, Set<Scope> scopes, String prefix) throws IOException {
    String secret = Token.newSecret();
    Token token = Token.of(name, secret, scopes, prefix);
    documents.change(draft -> draft.write(TOKENS, draft.read(TOKENS, Tokens.class).with(token)));
    return secret;
  }

  /** Removes a token, and the file {@code token} if that is the one in it. */
  public void removeToken(String name) throws IOException {
    var before = new AtomicReference<Tokens>(new Tokens(List.of()));
    documents.change(
        draft -> {
          Tokens tokens = draft.read(TOKENS, Tokens.class);
          before.set(tokens);
          draft.write(TOKENS, tokens.without(name));
        });
    Path first = path.resolve(FIRST_TOKEN);
    if (Files.exists(first)
        && requireNonNull(before.get())
            .find(TextFiles.read(first).strip())
            .filter(t -> t.isNamed(name))
            .isPresent()) {
      Files.deleteIfExists(first);
    }
  }

  @Override
  public PeerList peers() throws IOException {
    return documents.read(PEERS, PeerList.class);
  }

  @Override
  public void changePeers(UnaryOperator<PeerList> edit) throws IOException {
    documents.change(draft -> draft.write(PEERS, edit.apply(draft.read(PEERS, PeerList.class))));
  }

  /**
   * Removes a peer, if the origin still is one, and in the same step asks the gateway to free what
   * it has written. Returns whether it was a peer.
   */
  public boolean purgePeer(String origin) throws IOException {
    String name = Contexts.origin(origin);
    if (name.equals(config().origin())) {
      throw new IllegalArgumentException(
          name + " is this gateway, which does not purge its own messages");
    }
    var wasPeer = new AtomicBoolean();
    documents.change(
        draft -> {
          PeerList peers = draft.read(PEERS, PeerList.class);
          if (peers.find(name).isPresent()) {
            wasPeer.set(true);
            draft.write(PEERS, peers.without(name));
          }
          draft.write(PURGES, draft.read(PURGES, Purges.class).with(name));
        });
    return wasPeer.get();
  }

  Purges purges() throws IOException {
    return documents.read(PURGES, Purges.class);
  }

  void clearPurges(Purges done) throws IOException {
    documents.change(draft -> draft.write(PURGES, draft.read(PURGES, Purges.class).without(done)));
  }

  /**
   * Returns the SQLite store's file, which is made if need be, for the owner alone. Claim the
   * directory first.
   */
  public Path store() throws IOException {
    Path file = path.resolve(STORE);
    if (Files.isSymbolicLink(file) && Files.notExists(file)) {
      // An empty store must not take the place of one whose disk is not mounted.
      throw new NoSuchFileException(file.toString(), null, "is a link that leads nowhere");
    }
    // Closing a file drops this process's locks on it, so one that SQLite may have is not opened.
    if (Files.notExists(file)) {
      PrivateFiles.open(file).close();
      PrivateFiles.sync(path);
    }
    return file;
  }

  /**
   * Copies the gateway, running or not, to a directory that is new or empty. Returns a line for
   * each thing that a restore will find changed or missing.
   */
  public List<String> backUp(Path to) throws IOException {
    return Backup.copy(path, environment, database, to);
  }

  /** Moves the stopped gateway into a database, and returns the new name of its SQLite file. */
  public Path moveToPostgres(StoreUrl url, Map<String, String> environment) throws IOException {
    requireStoreInFile();
    return StoreMove.toPostgres(this, url, environment);
  }

  /** Moves the gateway, all of whose processes are stopped, into this directory. */
  public void moveToSqlite() throws IOException {
    requireStoreInFile();
    StoreMove.toSqlite(
        this, database.orElseThrow(() -> new IOException(path + ": is on SQLite already")));
  }

  private void requireStoreInFile() throws IOException {
    if (SettingVariables.valueOf("store.url", environment).isPresent()) {
      throw new IOException(
          "SPLICESIG_STORE_URL is set, and would undo the move; until that is done, keep store.url in "
              + path.resolve(CONFIG)
              + " alone");
    }
  }

  /**
   * Returns why the gateway will not start, if it is to serve clients beyond loopback with no TLS.
   */
  public Optional<String> exposure() throws IOException {
    Config config = config();
    return config.exposureOfClients(new InetSocketAddress(config.listen().getHost(), 0));
  }

  /** Returns this gateway's own keys. */
  public OwnKeys ownKeys() {
    return new OwnKeys(path, environment, documents, isShared());
  }

  @Override
  public KeyRing keys() throws IOException {
    return ownKeys().ring();
  }

  @Override
  public void changeKeys(UnaryOperator<KeyRing> edit) throws IOException {
    ownKeys().change(edit);
  }
}
