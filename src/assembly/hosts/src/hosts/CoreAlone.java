package hosts;

import java.nio.file.Path;
import java.security.SecureRandom;
import org.splicesig.history.Timestamp;
import org.splicesig.history.TimestampAuthorities;
import org.splicesig.history.TimestampRequest;

/** A program with the core alone, and so without protobuf or bcpkix. */
public final class CoreAlone {
  private CoreAlone() {}

  public static void main(String[] args) throws Exception {
    CoreUse.algorithms(true);
    CoreUse.keyFiles(Path.of(args[0]), false);
    String advice = "timestamps need BouncyCastle's bcpkix";
    Expect.refusal(advice, () -> TimestampRequest.of(new byte[32], new SecureRandom()));
    Expect.refusal(advice, () -> Timestamp.parse(new byte[1]));
    Expect.refusal(
        advice, () -> TimestampAuthorities.read(CoreUse.KEYS.resolve("certificate.pub")));
  }
}
