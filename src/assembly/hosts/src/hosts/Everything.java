package hosts;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Set;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.history.TimestampRequest;

/** A program that embeds every module. Its argument is the folder that has chosen the versions. */
public final class Everything {
  /** What splicesig looks for before it uses it, in versions that may lack it. */
  private static final List<String> LOOKED_FOR =
      List.of(
          ".*/keys/PostQuantum needs .*/(ML|SLH)DSA\\w+",
          ".*/keys/KeyLibraries needs .*/MLDSAParameters",
          ".*/keys/OpenSsh needs .*parsePrivateKeyBlob\\(\\[B\\[B\\).*",
          ".*/PartitionBuffers needs .*/ConsumerRecords.nextOffsets.*");

  private Everything() {}

  public static void main(String[] args) {
    try {
      run(args[0]);
    } catch (Throwable e) {
      e.printStackTrace();
      // A server's threads may be left.
      System.exit(1);
    }
  }

  private static void run(String host) throws Exception {
    Set<String> missing = Linkage.missing();
    missing.removeIf(line -> LOOKED_FOR.stream().anyMatch(line::matches));
    Expect.equal(Set.of(), missing);

    Path folder = Path.of(host);
    boolean newest = !host.equals("least");
    CoreUse.algorithms(newest);
    CoreUse.keyFiles(folder, newest);
    CoreUse.jsonLimits();
    var request = TimestampRequest.of(new byte[32], new SecureRandom());
    Expect.refusal(
        "refused: status 2", () -> request.accept(new byte[] {0x30, 5, 0x30, 3, 2, 1, 2}));

    SigningKey key = SigningKey.generate(Algorithm.ECDSA_P256);
    Expect.equal("Conscrypt", key.provider());
    NetworkUse.nodes(folder, key);
    NetworkUse.gateway(folder.resolve("gateway"));
    NetworkUse.flow(key);
    KmsUse.sign(key);
    KafkaUse.signAndVerify(host, key);
  }
}
