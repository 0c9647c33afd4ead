package hosts;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.Security;
import java.security.spec.ECGenParameterSpec;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;

/**
 * A program with bc-fips in approved mode, and splicesig with its own bcprov under another name.
 */
public final class BesideFips {
  private BesideFips() {}

  public static void main(String[] args) throws Exception {
    System.setProperty("org.bouncycastle.fips.approved_only", "true");
    var fips =
        (Provider)
            Class.forName("org.bouncycastle.jcajce.provider.BouncyCastleFipsProvider")
                .getConstructor()
                .newInstance();
    Security.addProvider(fips);
    var generator = KeyPairGenerator.getInstance("EC", fips);
    generator.initialize(new ECGenParameterSpec("P-256"));
    KeyPair pair = generator.generateKeyPair();

    VerifyingKey verifying = VerifyingKey.of(pair.getPublic(), fips);
    SigningKey signing = SigningKey.of(pair.getPrivate(), verifying, fips);

    Expect.equal("BCFIPS", signing.provider());
    Expect.equal("BCFIPS", verifying.provider());
    CoreUse.signAndVerify(signing);
    CoreUse.signAndVerify(SigningKey.generate(Algorithm.ML_DSA_65));
  }
}
