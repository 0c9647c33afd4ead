package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.Message;
import org.splicesig.Outgoing;

class TlsTest {
  private static final String EC = "ec -pkeyopt ec_paramgen_curve:P-256";
  private static final Message MESSAGE = Message.of(new byte[] {1});

  private Site site;

  @BeforeEach
  void configure(@TempDir Path dir) throws IOException {
    site = new Site(dir).configure("[tls]", "certificate = 'tls.crt'", "key = 'tls.key'");
  }

  private void certify(String type, String name) throws IOException {
    OpenSsl.run(
        site.path,
        "req -x509 -nodes -subj /CN=gateway -addext subjectAltName=IP:127.0.0.1 -newkey %s -keyout %s.key -out %s.crt"
            .formatted(type, name, name));
  }

  private GatewayClient client() throws IOException, GeneralSecurityException {
    return GatewayClient.of(site.uri(), site.token, http(), Duration.ofMinutes(1));
  }

  private HttpClient http() throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    try (InputStream in = Files.newInputStream(site.path.resolve("tls.crt"))) {
      trusted.setCertificateEntry(
          "it", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(context).build();
  }

  @ParameterizedTest
  @CsvSource({EC + ", ''", EC + ", -traditional", "rsa:2048, -traditional", "ed25519, ''"})
  void servesWithKeysAsOpenSslWritesThem(String type, String form) throws Exception {
    certify(type, "tls");
    Files.move(site.path.resolve("tls.key"), site.path.resolve("first.key"));
    OpenSsl.run(site.path, ("pkey -in first.key -out tls.key " + form).strip());
    site.start();
    try {
      List<Outgoing> many = Collections.nCopies(1_000, Outgoing.of(MESSAGE));
      site.assertValid(client().signAll(many).toCompletableFuture().join().get(999));
      assertThatThrownBy(() -> site.get("/healthz")).isInstanceOf(IOException.class);
    } finally {
      site.stop();
    }
  }

  @Test
  void aConnectionWhoseHandshakeFailsOrIsAbandonedIsNotCounted() throws Exception {
    certify(EC, "tls");
    site.start();
    try {
      assertThatThrownBy(() -> site.get("/healthz")).isInstanceOf(IOException.class);
      for (boolean reset : List.of(false, true)) {
        // The start of a handshake's first record.
        try (Wire wire = site.connect().write("\026\003\001")) {
          wire.socket.setSoLinger(reset, 0);
        }
      }
      HttpClient http = http();
      HttpRequest scrape =
          HttpRequest.newBuilder(site.uri().resolve("/metrics"))
              .header("Authorization", "Bearer " + site.token)
              .build();
      Site.eventually(
          () ->
              http.send(scrape, HttpResponse.BodyHandlers.ofString())
                  .body()
                  .contains("\nsplicesig_connections 1.0"));
    } finally {
      site.stop();
    }
  }

  @Test
  void takesARenewedCertificateWhileItRuns() throws Exception {
    certify(EC, "tls");
    site.start();
    try {
      certify(EC, "tls");
      GatewayClient client = client();
      Site.eventually(
          () -> client.sign(MESSAGE).handle((signed, e) -> e == null).toCompletableFuture().join());
    } finally {
      site.stop();
    }
  }

  @Test
  void namesTheFileThatStopsTheStart() throws IOException {
    assertThatThrownBy(site::start).hasMessageContaining("tls.crt: no such file");
    certify(EC, "tls");
    certify(EC, "other");
    Files.copy(
        site.path.resolve("other.key"),
        site.path.resolve("tls.key"),
        StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(site::start).hasMessageContaining("tls.key does not match");
    Files.writeString(site.path.resolve("tls.key"), "nothing");
    assertThatThrownBy(site::start).hasMessageContaining("tls.key must be a PEM private key");
    Files.writeString(site.path.resolve("tls.crt"), "nothing");
    assertThatThrownBy(site::start).hasMessageContaining("tls.certificate must be a PEM chain");
  }
}
