package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.splicesig.Programs;
import org.splicesig.gateway.OpenSsl;

/** A real nginx with the configuration of docs/nginx.md, on loopback and with files of its own. */
final class Nginx implements AutoCloseable {
  final Path certificate;
  final String url;
  private final Socket portHolder = new Socket();
  private final Process process;

  static String guide() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("splicesig.root"), "docs/nginx.md"));
    return page.replaceFirst("(?s).*?```nginx\n(.*?)```.*", "$1");
  }

  Nginx(Path home, String configuration, URI gateway) throws IOException {
    Path debian = Path.of("/usr/sbin/nginx");
    Path program = Files.exists(debian) ? debian : Programs.find("nginx");
    OpenSsl.run(
        home,
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=nginx -addext subjectAltName=IP:127.0.0.1 -keyout gateway.a.example.key -out gateway.a.example.crt");
    certificate = home.resolve("gateway.a.example.crt");
    portHolder.setReuseAddress(true);
    portHolder.bind(new InetSocketAddress(0));
    String address = "127.0.0.1:" + portHolder.getLocalPort();
    url = "https://" + address;
    Files.writeString(
        home.resolve("nginx.conf"),
        """
        daemon off;
        master_process off;
        pid pid;
        events { worker_connections 1024; }
        http {
          access_log off;
          client_body_temp_path temp;
          proxy_temp_path temp;
          fastcgi_temp_path temp;
          uwsgi_temp_path temp;
          scgi_temp_path temp;
          %s
        }
        """
            .formatted(
                configuration
                    .replace("127.0.0.1:8470", gateway.getAuthority())
                    .replace("listen 443", "listen " + address)
                    .replace("/etc/ssl", home.toString())));
    Path log = home.resolve("log");
    process =
        new ProcessBuilder(
                program.toString(), "-e", "stderr", "-p", home.toString(), "-c", "nginx.conf")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    eventually(() -> !process.isAlive() || Files.exists(home.resolve("pid")));
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
  }

  /** Returns a client that trusts its certificate. */
  HttpClient client() throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream in = Files.newInputStream(certificate)) {
      store.setCertificateEntry(
          "nginx", CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(tls).build();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    portHolder.close();
  }
}
