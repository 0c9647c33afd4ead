package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.requireOneLine;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1UTCTime;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.crypto.util.OpenSSHPrivateKeyUtil;
import org.bouncycastle.crypto.util.OpenSSHPublicKeyUtil;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.bc.BcEdECContentSignerBuilder;
import org.splicesig.Algorithm;
import org.splicesig.KeyFileException;
import org.splicesig.KeyId;
import org.splicesig.PublicKeyFile;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.keys.Pem;
import org.splicesig.sim.internal.cost.SeededRandom;

/** Key files of every form. The bytes are also put in base64, which a fuzzer changes poorly. */
final class KeyFileTarget implements Target {
  private static final String SSH_LINE = "ssh-ed25519 ";
  private static final List<String> LABELS =
      List.of(
          "",
          "PUBLIC KEY",
          "PRIVATE KEY",
          "ENCRYPTED PRIVATE KEY",
          "CERTIFICATE",
          "OPENSSH PRIVATE KEY",
          SSH_LINE,
          "EC PRIVATE KEY",
          "RSA PRIVATE KEY",
          "RSA PUBLIC KEY",
          "DSA PRIVATE KEY");
  private static final String PASSWORD = "secret";

  interface Read<K> {
    K run() throws KeyFileException;
  }

  static <K> Optional<K> attempt(Read<K> read) {
    try {
      return Optional.of(read.run());
    } catch (KeyFileException e) {
      requireOneLine(e.getMessage());
      return Optional.empty();
    }
  }

  static byte[] labelled(String label, byte[] bytes) {
    String text =
        label.equals(SSH_LINE)
            ? label + Base64.getEncoder().encodeToString(bytes)
            : Pem.encode(label, bytes);
    return label.isEmpty() ? bytes : text.getBytes(US_ASCII);
  }

  static byte[] der(String pem) {
    return Base64.getMimeDecoder().decode(pem.replaceAll("-----.*-----", ""));
  }

  @Override
  public List<byte[]> seeds() throws Exception {
    List<byte[]> seeds = new ArrayList<>();
    for (Algorithm algorithm :
        List.of(Algorithm.ED25519, Algorithm.ECDSA_P256, Algorithm.RSA_2048, Algorithm.ML_DSA_44)) {
      SigningKey key = SigningKey.generate(algorithm, new SeededRandom(1));
      Path file = MemoryFiles.absent();
      key.write(file);
      String pem = Files.readString(file);
      var info = PrivateKeyInfo.getInstance(der(pem));
      byte[] open = key.verifyingKey().encoded();
      seeds.add(Input.seed(pem + key.verifyingKey().toPem(), 0));
      seeds.add(Input.seed(open, 0));
      seeds.add(Input.seed(Base64.getEncoder().encodeToString(open), 0));
      seeds.add(Input.seed(document(key.verifyingKey()), 0));
      seeds.add(seed("PRIVATE KEY", der(pem)));
      if (algorithm != Algorithm.ML_DSA_44) {
        seeds.add(
            seed(SSH_LINE, OpenSSHPublicKeyUtil.encodePublicKey(PublicKeyFactory.createKey(open))));
      }
      switch (algorithm) {
        case ED25519 -> seeds.addAll(containers(info, open));
        case ECDSA_P256 -> seeds.add(seed("EC PRIVATE KEY", info.getPrivateKey().getOctets()));
        case RSA_2048 -> seeds.add(seed("RSA PRIVATE KEY", info.getPrivateKey().getOctets()));
        default -> {}
      }
    }
    String jwk = "{'kty':'OKP','crv':'Ed25519','x':'A6EHv_POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbg'}";
    seeds.add(Input.seed(("{'keys':[" + jwk + "]}").replace('\'', '"'), 0));
    return seeds;
  }

  private static String document(VerifyingKey key) {
    return "{'format':1,'origin':'a','keys':[{'key_id':'%s','public_key':'%s','status':'current'}]}"
        .formatted(key.id(), Base64.getEncoder().encodeToString(key.encoded()))
        .replace('\'', '"');
  }

  private static List<byte[]> containers(PrivateKeyInfo info, byte[] open) throws Exception {
    var secret = PrivateKeyFactory.createKey(info);
    var encryptor =
        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_128_CBC)
            .setProvider(new BouncyCastleProvider())
            .setRandom(new SeededRandom(1))
            .setIterationCount(2)
            .setPassword(PASSWORD.toCharArray())
            .build();
    var name = new X500Name("CN=a.example");
    var time = new Time(new ASN1UTCTime("260101000000Z"));
    var certificate =
        new X509v3CertificateBuilder(
                name, BigInteger.ONE, time, time, name, SubjectPublicKeyInfo.getInstance(open))
            .build(new BcEdECContentSignerBuilder(info.getPrivateKeyAlgorithm()).build(secret));
    // OpenSSH's format has a random number twice, just after the public key.
    byte[] ssh = OpenSSHPrivateKeyUtil.encodePrivateKey(secret);
    Arrays.fill(ssh, 98, 106, (byte) 7);
    return List.of(
        seed("ENCRYPTED PRIVATE KEY", new PKCS8Generator(info, encryptor).generate().getContent()),
        seed("CERTIFICATE", certificate.getEncoded()),
        seed("OPENSSH PRIVATE KEY", ssh),
        Input.seed(
            "-----BEGIN EC PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,"
                + "0".repeat(32)
                + "\n\n"
                + "A".repeat(64)
                + "\n-----END EC PRIVATE KEY-----\n",
            0));
  }

  private static byte[] seed(String label, byte[] bytes) {
    return Input.seed(bytes, LABELS.indexOf(label));
  }

  @Override
  public boolean run(Input input) throws IOException {
    Path file = MemoryFiles.holding(labelled(input.pick(LABELS), input.rest()));
    Optional<VerifyingKey> open = attempt(() -> VerifyingKey.read(file));
    Optional<SigningKey> secret = attempt(() -> SigningKey.read(file, PASSWORD::toCharArray));
    Optional<PublicKeyFile> listed = attempt(() -> PublicKeyFile.read(file));
    open.ifPresent(
        key -> {
          requireEqual(Optional.of(List.of(key)), listed.map(PublicKeyFile::keys), "one reading");
          requireEqual(key, VerifyingKey.parse(key.toPem()), "the round trip");
          requireEqual(
              new KeyId(Longs.fromByteArray(Hashing.sha256().hashBytes(key.encoded()).asBytes())),
              key.id(),
              "the id is of the one encoding");
          require(!key.verify(SmallKey.UNSIGNED, new byte[64]), "zeros are no signature");
        });
    secret.ifPresent(
        key -> {
          requireEqual(key.verifyingKey(), open.orElse(key.verifyingKey()), "a file holds one key");
          byte[] signature =
              key.signer().sign(SmallKey.SIGNED.clone()).toCompletableFuture().join();
          require(
              key.verifyingKey().verify(SmallKey.SIGNED, signature),
              "a key that is accepted can sign");
        });
    return listed.isPresent() || secret.isPresent();
  }
}
