package org.splicesig.kms;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;

/**
 * Opens a key in the Transit engine of Vault or OpenBao: Ed25519, ECDSA on P-256 or P-384, or RSA.
 * The token needs {@code read} on {@code transit/keys/NAME} and {@code update} on {@code
 * transit/sign/NAME}.
 *
 * <pre>{@code
 * SigningKey key =
 *     VaultKey.builder(URI.create("https://vault.a.example:8200"), "splicesig")
 *         .tokenFile(Path.of("/run/vault/token"))
 *         .open();
 * }</pre>
 */
public final class VaultKey {
  /**
   * Vault's own rule for a name. It leaves nothing that a path or a header would have to escape.
   */
  private static final String NAME = "\\w(?:[\\w.-]*\\w)?";

  private static final int MAX_NAME = 512;

  private final URI url;
  private final String name;
  private String mount = "transit";
  private @Nullable String namespace;
  private VaultToken.@Nullable Fetcher token;
  private @Nullable Path trust;
  private @Nullable HttpClient http;
  private boolean allowPlainHttp;
  private @Nullable VerifyingKey publicKey;
  private double callsPerSecond = Double.POSITIVE_INFINITY;

  private VaultKey(URI url, String name) {
    this.url = url;
    this.name = name;
  }

  /** Starts with the server's URL, with no {@code /v1}, and the key's name. */
  public static VaultKey builder(URI url, String name) {
    if (name.length() > MAX_NAME || !name.matches(NAME)) {
      throw new IllegalArgumentException(
          "a Vault key's name must be letters, digits and _, with - or . between them");
    }
    return new VaultKey(ServiceUrls.require(url), name);
  }

  /** Sets the path at which the engine is mounted: {@code transit} by default. */
  public VaultKey mount(String mount) {
    this.mount = path("mount", mount);
    return this;
  }

  /** Sets the namespace. */
  public VaultKey namespace(String namespace) {
    this.namespace = path("namespace", namespace);
    return this;
  }

  /** Reads the token from a file, such as an agent's sink, and again whenever it is refused. */
  public VaultKey tokenFile(Path file) {
    requireNonNull(file);
    this.token = () -> VaultToken.read(file);
    return this;
  }

  /** Asks {@code token} for the token, and again whenever it is refused. */
  public VaultKey token(Supplier<String> token) {
    this.token = token::get;
    return this;
  }

  /** Trusts the authorities in this PEM file for the server's certificate, and no others. */
  public VaultKey trust(Path certificates) {
    this.trust = requireNonNull(certificates);
    return this;
  }

  /** Uses the application's own client: for a client certificate or a proxy, say. */
  public VaultKey client(HttpClient client) {
    if (client.followRedirects() != HttpClient.Redirect.NEVER) {
      throw new IllegalArgumentException(
          "the client must not follow redirects, which would take the token with them");
    }
    this.http = client;
    return this;
  }

  /** Lets the token travel in the clear beyond loopback. */
  public VaultKey allowPlainHttp(boolean allow) {
    this.allowPlainHttp = allow;
    return this;
  }

  /**
   * Pins the version that has this public key, so that a restart finds the same one after a
   * rotation. By default {@link #open} pins the version that is then the latest.
   */
  public VaultKey publicKey(VerifyingKey publicKey) {
    this.publicKey = requireNonNull(publicKey);
    return this;
  }

  /**
   * Spaces the open key's requests evenly, over all its queues and retries. No limit by default.
   */
  public VaultKey maxCallsPerSecond(double calls) {
    this.callsPerSecond = ServiceCalls.requireRate(calls);
    return this;
  }

  /**
   * Fetches the public key, pins its version, and checks one signature.
   *
   * @throws IOException with the cause in one line
   * @throws IllegalStateException if there is no token, or it would travel in the clear, or if both
   *     a client and authorities were given
   */
  public SigningKey open() throws IOException {
    if (token == null) {
      throw new IllegalStateException("a key in Vault needs a token or a token file");
    }
    if (ServiceUrls.isExposed(url) && !allowPlainHttp) {
      throw new IllegalStateException(
          "the token would travel to " + url + " in the clear; use https, or allow plain HTTP");
    }
    if (http != null && trust != null) {
      throw new IllegalStateException("a client has its own authorities to trust");
    }
    var vault =
        new VaultHttp(
            http != null ? http : VaultHttp.client(trust), url, namespace, new VaultToken(token));
    return new VaultTransit(vault, mount, name, publicKey).open(callsPerSecond);
  }

  private static String path(String what, String path) {
    if (path.length() > MAX_NAME || !path.matches(NAME + "(?:/" + NAME + ")*/?")) {
      throw new IllegalArgumentException(
          "a Vault " + what + " must be names with / between them, such as team/a");
    }
    return path.replaceFirst("/$", "");
  }
}
