package org.splicesig.history;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.splicesig.MalformedException;
import org.splicesig.Programs;
import org.splicesig.SignedMessage;

/** A timestamp authority, which is {@code openssl ts} with a certificate from a root of its own. */
final class Authority {
  private static final String CONFIG =
      """
      [tsa]
      default_tsa = own
      [own]
      serial = serial
      signer_cert = tsa.pem
      signer_key = tsa.key
      signer_digest = sha256
      default_policy = 1.2.3.4
      digests = %s
      accuracy = secs:2
      ess_cert_id_alg = sha256
      [stamping]
      extendedKeyUsage = critical,timeStamping
      """;

  private final Path dir;

  Authority(Path dir) throws IOException {
    this.dir = Files.createDirectories(dir);
    Files.writeString(dir.resolve("serial"), "01\n");
    accept("sha256");
    String newKey = " -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    openssl("req -x509 -subj /CN=root -keyout root.key -out root.pem" + newKey);
    openssl("req -subj /CN=tsa -keyout tsa.key -out tsa.csr" + newKey);
    openssl(
        "x509 -req -in tsa.csr -CA root.pem -CAkey root.key -extfile tsa.cnf -extensions stamping"
            + " -out tsa.pem");
  }

  void accept(String digest) throws IOException {
    Files.writeString(file("tsa.cnf"), CONFIG.formatted(digest));
  }

  Path file(String name) {
    return dir.resolve(name);
  }

  String openssl(String arguments) {
    return Programs.run(dir, "openssl", arguments.split(" "));
  }

  byte[] reply(TimestampRequest request) throws IOException {
    Files.write(file("query"), request.toBytes());
    openssl("ts -reply -config tsa.cnf -queryfile query -out reply");
    return Files.readAllBytes(file("reply"));
  }

  Timestamp stamp(SignedMessage seal) throws IOException, MalformedException {
    var request = TimestampRequest.of(Timestamp.imprint(seal), new SecureRandom());
    return request.accept(reply(request));
  }

  TimestampAuthorities root() throws IOException {
    return TimestampAuthorities.read(file("root.pem"));
  }
}
