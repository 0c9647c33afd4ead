package org.splicesig.gateway.internal.directory;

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
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.splicesig.SigningKey;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.netty.internal.files.TextFiles;

/** The files of one gateway. Safe for any number of threads and processes. */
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

  private static final List<String> FILES =
      List.of(CONFIG, PRIVATE_KEY, PUBLIC_KEY, FIRST_TOKEN, TOKENS, PEERS, KEYS, PURGES, STORE);

  private final Path path;

  private Directory(Path path) {
    this.path = path;
  }

  /** Makes a gateway with {@code key} and a token of every scope. It overwrites nothing. */
  public static Directory create(Path path, String origin, String listen, SigningKey key)
      throws IOException {
    String config = Config.template(origin, listen);
    PrivateFiles.createDirectories(path);
    try (FileTransaction change = FileTransaction.begin(path)) {
      for (String name : FILES) {
        if (Files.exists(path.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
          throw new IOException(path.resolve(name) + ": already exists; init overwrites nothing");
        }
      }
      String secret = Token.newSecret();
      Token first = Token.of("admin", secret, EnumSet.allOf(Scope.class), "");
      change.write(CONFIG, config);
      key.write(change.stage(PRIVATE_KEY));
      change.write(PUBLIC_KEY, key.verifyingKey().toPem());
      change.write(FIRST_TOKEN, secret + "\n");
      change.write(TOKENS, StoredJson.write(new Tokens(List.of(first))));
      change.write(PEERS, StoredJson.write(new PeerList(List.of(), List.of())));
      change.write(KEYS, StoredJson.write(new KeyRing(List.of())));
      change.commit();
    }
    return new Directory(path);
  }

  /**
   * Opens a gateway's directory, unless it is a later release's, and finishes any change that a
   * crash cut short.
   */
  public static Directory open(Path path) throws IOException {
    Config.requireFormat(path.resolve(CONFIG));
    FileTransaction.recover(path);
    try {
      Files.readAttributes(path.resolve(CONFIG), BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      throw new IOException(path + ": has no " + CONFIG + "; 'splicesig init' makes a gateway", e);
    }
    return new Directory(path);
  }

  public Path path() {
    return path;
  }

  /** Claims the directory for one server, until the claim is closed or the process ends. */
  public Closeable claim() throws IOException {
    return Locks.tryLock(path.resolve(".serve.lock"))
        .orElseThrow(() -> new IOException(path + ": is in use by another gateway"));
  }

  public Tokens tokens() throws IOException {
    return StoredJson.read(path.resolve(TOKENS), Tokens.class);
  }

  /** Adds a token and returns its secret, which is not stored. */
  public String addToken(String name, Set<Scope> scopes, String prefix) throws IOException {
    String secret = Token.newSecret();
    Token token = Token.of(name, secret, scopes, prefix);
    try (FileTransaction change = FileTransaction.begin(path)) {
      change.write(TOKENS, StoredJson.write(tokens().with(token)));
      change.commit();
    }
    return secret;
  }

  /** Removes a token, and the file {@code token} if that is the one in it. */
  public void removeToken(String name) throws IOException {
    try (FileTransaction change = FileTransaction.begin(path)) {
      Tokens before = tokens();
      change.write(TOKENS, StoredJson.write(before.without(name)));
      change.commit();
      Path first = path.resolve(FIRST_TOKEN);
      if (Files.exists(first)
          && before.find(TextFiles.read(first).strip()).filter(t -> t.isNamed(name)).isPresent()) {
        Files.delete(first);
      }
    }
  }

  @Override
  public PeerList peers() throws IOException {
    return StoredJson.read(path.resolve(PEERS), PeerList.class);
  }

  @Override
  public void changePeers(UnaryOperator<PeerList> edit) throws IOException {
    try (FileTransaction change = FileTransaction.begin(path)) {
      change.write(PEERS, StoredJson.write(edit.apply(peers())));
      change.commit();
    }
  }

  /**
   * Removes a peer, if the origin still is one, and in the same step asks the gateway to free what
   * it has written. Returns whether it was a peer.
   */
  public boolean purgePeer(String origin) throws IOException {
    String name = Contexts.origin(origin);
    try (FileTransaction change = FileTransaction.begin(path)) {
      if (name.equals(Config.read(path.resolve(CONFIG)).origin())) {
        throw new IllegalArgumentException(
            name + " is this gateway, which does not purge its own messages");
      }
      PeerList peers = peers();
      boolean isPeer = peers.find(name).isPresent();
      if (isPeer) {
        change.write(PEERS, StoredJson.write(peers.without(name)));
      }
      change.write(PURGES, StoredJson.write(purges().with(name)));
      change.commit();
      return isPeer;
    }
  }

  Purges purges() throws IOException {
    Path file = path.resolve(PURGES);
    return Files.notExists(file, LinkOption.NOFOLLOW_LINKS)
        ? Purges.NONE
        : StoredJson.read(file, Purges.class);
  }

  void clearPurges(Purges done) throws IOException {
    try (FileTransaction change = FileTransaction.begin(path)) {
      change.write(PURGES, StoredJson.write(purges().without(done)));
      change.commit();
    }
  }

  /**
   * Returns the store's file, which is made if need be, for the owner alone. Claim the directory
   * first.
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
    return Backup.copy(path, to);
  }

  /**
   * Returns why the gateway will not start, if it is to serve clients beyond loopback with no TLS.
   */
  public Optional<String> exposure() throws IOException {
    Config config = Config.read(path.resolve(CONFIG));
    return config.exposureOfClients(new InetSocketAddress(config.listen().getHost(), 0));
  }

  /** Returns this gateway's own keys. */
  public OwnKeys ownKeys() {
    return new OwnKeys(path);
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
