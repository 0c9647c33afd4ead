package org.splicesig.kms.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.splicesig.VerifyingKey;

/** A real Vault on loopback, with TLS and the Transit engine. */
public final class LocalVault implements AutoCloseable {
  public static final String ROOT_TOKEN = "root-of-a-test";

  /** The policy of docs/key-services.md, for every key. */
  private static final String POLICY =
      "path \\\"transit/keys/+\\\" { capabilities = [\\\"read\\\"] }\\n"
          + "path \\\"transit/sign/+\\\" { capabilities = [\\\"update\\\"] }";

  public final URI url;
  public final Path authority;
  public final HttpClient http;
  private final LocalProgram server;

  public LocalVault(Path dir) throws Exception {
    String address = "127.0.0.1:" + LocalProgram.freePort();
    url = URI.create("https://" + address);
    authority = dir.resolve("vault-ca.pem");
    server =
        new LocalProgram(
            dir,
            "Root Token:",
            "vault",
            "server",
            "-dev-tls",
            "-dev-tls-cert-dir=" + dir,
            "-dev-no-store-token",
            "-dev-listen-address=" + address,
            "-dev-root-token-id=" + ROOT_TOKEN);
    try {
      http = HttpClient.newBuilder().sslContext(trusting(authority)).build();
      post("sys/mounts/transit", "{\"type\":\"transit\"}");
      post("sys/policies/acl/signer", "{\"policy\":\"" + POLICY + "\"}");
    } catch (Exception | AssertionError e) {
      close();
      throw e;
    }
  }

  private static SSLContext trusting(Path authority) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream in = Files.newInputStream(authority)) {
      store.setCertificateEntry(
          "a", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  /** Makes a key, and returns Vault's description of it. */
  public String createKey(String name, String type) throws IOException, InterruptedException {
    return post("transit/keys/" + name, "{\"type\":\"" + type + "\"}");
  }

  /** Adds a version to a key, and returns its public key. */
  public VerifyingKey rotate(String name) throws IOException, InterruptedException {
    String key = post("transit/keys/" + name + "/rotate", "{}");
    return VerifyingKey.parse(
        StandIn.member(key.substring(key.lastIndexOf("\"public_key\"")), "public_key"));
  }

  /** Returns a new token that may only read keys and sign. */
  public String newToken() throws IOException, InterruptedException {
    String request = "{\"policies\":[\"signer\"],\"no_default_policy\":true}";
    return StandIn.member(post("auth/token/create", request), "client_token");
  }

  public void revoke(String token) throws IOException, InterruptedException {
    post("auth/token/revoke", "{\"token\":\"" + token + "\"}");
  }

  public String post(String path, String json) throws IOException, InterruptedException {
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(url.resolve("/v1/" + path))
                .header("X-Vault-Token", ROOT_TOKEN)
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isBetween(200, 204);
    return answer.body();
  }

  @Override
  public void close() {
    server.close();
  }
}
