package hosts;

import static hosts.CoreUse.HELLO;
import static hosts.CoreUse.KEYS;

import com.zaxxer.hikari.HikariDataSource;
import java.net.InetSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.server.Gateway;
import org.splicesig.netty.NettyLinks;
import org.splicesig.schemes.flow.Arrival;
import org.splicesig.schemes.flow.FlowReceiver;
import org.splicesig.schemes.flow.FlowSender;
import org.splicesig.schemes.flow.FlowSigner;
import org.splicesig.schemes.flow.FlowVerifier;

/** Uses the modules that stand on Netty, all on loopback. */
final class NetworkUse {
  static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

  private NetworkUse() {}

  /** A node on SQLite sends over TLS to one on PostgreSQL. */
  static void nodes(Path folder, SigningKey keyA) throws Exception {
    SigningKey keyB = SigningKey.generate(Algorithm.ED25519);
    Path certificate = KEYS.resolve("certificate.pub");
    NettyLinks linksA = NettyLinks.on(ANY_PORT).trust(certificate);
    NettyLinks linksB = NettyLinks.on(ANY_PORT).tls(certificate, KEYS.resolve("pkcs8.key"));
    try (HikariDataSource pool = newDatabase(folder.toString().replace('-', '_'));
        Node a =
            Node.builder("a.example", keyA)
                .store(folder.resolve("a.db"))
                .transport(linksA)
                .start();
        Node b = Node.builder("b.example", keyB).store(pool).transport(linksB).start()) {
      b.peers().add("a.example", linksA.uri().toString(), keyA.verifyingKey());
      a.peers().add("b.example", linksB.uri().toString(), keyB.verifyingKey());
      var heard = new CompletableFuture<SignedMessage>();
      b.conversation("room-7").subscribe(ReadFrom.oldest(), each -> heard.complete(each.signed()));
      a.conversation("room-7").append(HELLO, "b.example");
      Expect.equal(true, Arrays.equals(HELLO, heard.join().message().bytes().orElseThrow()));
    }
  }

  private static HikariDataSource newDatabase(String name) throws Exception {
    String url = System.getProperty("postgres");
    try (var connection = DriverManager.getConnection(url);
        var statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    var pool = new HikariDataSource();
    pool.setJdbcUrl(url.replace("/postgres?", "/" + name + "?"));
    return pool;
  }

  /** The client has a gateway sign, and its meters count that. */
  static void gateway(Path directory) throws Exception {
    String token = Files.readString(directory.resolve("token")).strip();
    var keys = TrustedKeys.of("a.example", VerifyingKey.read(directory.resolve("signing.pub")));
    try (Gateway gateway = Gateway.start(directory)) {
      SignedMessage signed =
          GatewayClient.of(gateway.uri(), token)
              .sign(Message.of(HELLO, "room-7"))
              .toCompletableFuture()
              .join();
      Expect.equal(true, Verifier.of(keys).verify(signed).isValid());
      var metrics =
          HttpRequest.newBuilder(gateway.uri().resolve("/metrics"))
              .header("Authorization", "Bearer " + token)
              .build();
      var http = HttpClient.newHttpClient();
      Expect.eventually(
          () ->
              http.send(metrics, BodyHandlers.ofString())
                  .body()
                  .contains("splicesig_messages_signed_total 1"));
    }
  }

  static void flow(SigningKey key) throws Exception {
    var verifier = FlowVerifier.of("a.example", TrustedKeys.of("a.example", key.verifyingKey()));
    try (FlowReceiver receiver = FlowReceiver.builder(verifier, ANY_PORT).start();
        FlowSender sender =
            FlowSender.builder(FlowSigner.builder("a.example", key), receiver.address()).start()) {
      sender.send(HELLO);
      var packet = (Arrival.Accepted) receiver.receive(Duration.ofMinutes(2)).orElseThrow();
      Expect.equal(true, Arrays.equals(HELLO, packet.payload()));
    }
  }
}
