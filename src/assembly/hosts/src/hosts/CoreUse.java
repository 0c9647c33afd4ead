package hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.splicesig.Algorithm;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;

/** Uses keys of each algorithm, key files of each kind, and JSON. */
final class CoreUse {
  static final byte[] HELLO = "hello".getBytes(UTF_8);
  static final Path KEYS = Path.of("keys");

  private static final Path SAMPLES = Path.of(System.getProperty("samples"));

  /** One for each scheme. The rest differ only in their sizes, and some take seconds. */
  private static final Set<Algorithm> GENERATED =
      Set.of(
          Algorithm.ED25519,
          Algorithm.ECDSA_P256,
          Algorithm.ECDSA_P384,
          Algorithm.RSA_2048,
          Algorithm.DSA_2048,
          Algorithm.ML_DSA_65,
          Algorithm.SLH_DSA_SHA2_128F);

  private CoreUse() {}

  /** Reads a stored public key of every algorithm, and checks the stored signatures. */
  static void algorithms(boolean postQuantum) throws Exception {
    TrustedKeys trusted = TrustedKeys.empty();
    for (Algorithm algorithm : Algorithm.values()) {
      Path file = SAMPLES.resolve("keys/" + algorithm + ".pub");
      if (isPostQuantum(algorithm.toString()) && !postQuantum) {
        Expect.refusal("bcprov-jdk18on 1.84 or later", () -> VerifyingKey.read(file));
        Expect.refusal("bcprov-jdk18on 1.84 or later", () -> SigningKey.generate(algorithm));
        continue;
      }
      VerifyingKey stored = VerifyingKey.read(file);
      trusted.add(algorithm.toString(), stored);
      if (GENERATED.contains(algorithm)) {
        Expect.equal(
            stored, SigningKey.read(file.resolveSibling(algorithm + ".key")).verifyingKey());
        signAndVerify(SigningKey.parse(SigningKey.generate(algorithm).toPem()));
      }
    }
    for (String line : Files.readAllLines(SAMPLES.resolve("algorithms.jsonl"))) {
      SignedMessage signed = MessageJson.reader().parseSigned(line.getBytes(UTF_8));
      Expect.equal(
          postQuantum || !isPostQuantum(signed.origin()),
          Verifier.of(trusted).verify(signed).isValid());
    }
  }

  private static boolean isPostQuantum(String algorithm) {
    return algorithm.contains("-dsa-");
  }

  /** Signs a message, and verifies it and a forgery after a trip through JSON. */
  static void signAndVerify(SigningKey key) throws Exception {
    try (SignQueue signer = MerkleSigner.builder("a.example", key).start()) {
      String json =
          MessageJson.toJson(
              signer.submit(Message.of(HELLO, "room-7")).toCompletableFuture().join());
      Verifier verifier = Verifier.of(TrustedKeys.of("a.example", key.verifyingKey()));
      Expect.equal(true, verifier.verify(parse(json)).isValid());
      Expect.equal(false, verifier.verify(parse(json.replace("hello", "bye"))).isValid());
    }
  }

  static SignedMessage parse(String json) throws Exception {
    return MessageJson.reader().parseSigned(json.getBytes(UTF_8));
  }

  static void jsonLimits() {
    Expect.refusal("more than 1000", () -> parse("{\"" + "n".repeat(1001) + "\":1}"));
    Expect.refusal("more than 1000", () -> parse("{\"n\":" + "1".repeat(1001) + "}"));
    Expect.refusal("nested more than 200", () -> parse("{\"n\":" + "[".repeat(201)));
    Expect.refusal("cut short", () -> parse("{\"origin\":\"a"));
    byte[] large = ("{\"text\":\"" + "t".repeat(1 << 18) + "\"}").getBytes(UTF_8);
    Expect.refusal("limit", () -> MessageJson.reader(100).parseSigned(large));
  }

  /** Reads the one key that the script has written in many forms, and three forms more. */
  static void keyFiles(Path scratch, boolean openSshPassphrase) throws Exception {
    VerifyingKey expected = VerifyingKey.read(KEYS.resolve("certificate.pub"));
    Expect.equal(expected, VerifyingKey.read(KEYS.resolve("openssh.pub")));
    for (String form :
        List.of("sec1", "der", "pkcs8", "pbkdf2", "scrypt", "pkcs12", "dek-info", "openssh")) {
      Expect.equal(expected, open(KEYS.resolve(form + ".key")));
    }
    Expect.equal(expected, open(writeJks(scratch.resolve("key.jks"))));
    Path passphrase = KEYS.resolve("openssh-passphrase");
    if (openSshPassphrase) {
      Expect.equal(expected, open(passphrase));
    } else {
      Expect.refusal("bcprov-jdk18on 1.85 or later", () -> open(passphrase));
    }

    VerifyingKey ed25519 = VerifyingKey.read(SAMPLES.resolve("keys/ed25519.pub"));
    byte[] raw = Arrays.copyOfRange(ed25519.encoded(), 12, 44);
    Expect.equal(ed25519, VerifyingKey.read(Files.write(scratch.resolve("raw.pub"), raw)));
    String x = Base64.getUrlEncoder().withoutPadding().encodeToString(raw);
    Expect.equal(
        ed25519, VerifyingKey.parse("{\"kty\":\"OKP\",\"crv\":\"Ed25519\",\"x\":\"" + x + "\"}"));
  }

  private static VerifyingKey open(Path file) throws Exception {
    return SigningKey.read(file, "secret"::toCharArray).verifyingKey();
  }

  private static Path writeJks(Path file) throws Exception {
    String base64 = Files.readString(KEYS.resolve("pkcs8.key")).replaceAll("-----.*-----", "");
    var pkcs8 = new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(base64));
    var store = KeyStore.getInstance("JKS");
    store.load(null, null);
    try (var in = Files.newInputStream(KEYS.resolve("certificate.pub"));
        var out = Files.newOutputStream(file)) {
      Certificate[] chain = {CertificateFactory.getInstance("X.509").generateCertificate(in)};
      store.setKeyEntry(
          "a", KeyFactory.getInstance("EC").generatePrivate(pkcs8), "secret".toCharArray(), chain);
      store.store(out, "secret".toCharArray());
    }
    return file;
  }
}
