package org.splicesig.nativecrypto.app;

import java.io.File;
import java.security.Security;
import java.util.List;
import java.util.Objects;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;

/** Reads a key and, if told to, uses it. Its package is its own, as an application's is. */
public final class Probe {
  private Probe() {}

  public static void main(String[] args) {
    var registered = List.of(Security.getProviders());
    SigningKey key = SigningKey.parse(SigningKey.generate(Algorithm.ML_DSA_44).toPem());
    VerifyingKey pub = VerifyingKey.parse(key.verifyingKey().toPem());
    if (args.length == 0) {
      return;
    }
    byte[] data = {1};
    byte[] signature = key.signer().sign(data).toCompletableFuture().join();
    // Now, and not at exit, which a process that is killed never reaches.
    String[] left = new File(System.getProperty("java.io.tmpdir")).list();
    System.out.printf(
        "valid %s, registered %s, left %s, %s, %s",
        pub.verify(data, signature),
        !registered.equals(List.of(Security.getProviders())),
        List.of(Objects.requireNonNullElse(left, new String[0])),
        key.provider(),
        pub.provider());
  }
}
