package org.splicesig.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged {@code sign}, with a key that was made inside a real SoftHSM2 token. */
class TokenIT {
  private static final String SETTINGS =
      """
      export SOFTHSM2_CONF="$PWD/softhsm2.conf"
      for lib in /usr/lib /usr/lib64 /usr/local/lib /opt/homebrew/lib; do
        [ ! -f $lib/softhsm/libsofthsm2.so ] || LIBRARY=$lib/softhsm/libsofthsm2.so
      done
      sign() {
        echo hello | "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -jar "$JAR" sign --origin a.example \\
          --pkcs11 "$LIBRARY" --key-label a --public-key a.pub "$@"
      }
      """;

  @TempDir static Path dir;

  @BeforeAll
  static void makeKey() throws Exception {
    Shell.require(dir, SETTINGS + "softhsm2-util --version && [ -n \"$LIBRARY\" ]");
    Run made =
        run(
            """
            set -e
            mkdir tokens
            echo "directories.tokendir = $PWD/tokens" > softhsm2.conf
            softhsm2-util --init-token --free --label t --pin 1234 --so-pin 1234 | sed -n 's/.* to slot //p' > slot
            printf 'name = hsm\\nlibrary = %s\\nslot = %s\\n' "$LIBRARY" "$(cat slot)" > hsm.cfg
            hsm='-storetype PKCS11 -keystore NONE -addprovider SunPKCS11 -providerArg hsm.cfg -storepass 1234'
            "$JAVA_HOME/bin/keytool" $hsm -genkeypair -alias a -keyalg EC -groupname secp256r1 -dname CN=a
            "$JAVA_HOME/bin/keytool" $hsm -exportcert -alias a -rfc -file a.pub
            """);
    assertThat(made.status()).as(made.err()).isZero();
  }

  private static Run run(String script) throws Exception {
    return Shell.run(dir, SETTINGS + script);
  }

  @Test
  void signsWithThePinFromTheEnvironment() throws Exception {
    Run signed =
        run("export SPLICESIG_KEY_PIN=1234; sign --slot \"$(printf %#x \"$(cat slot)\")\"");

    Run verified = Run.withInput(signed.succeeded().out(), "verify", "--key", dir.resolve("a.pub"));
    assertThat(verified.succeeded().column("verdict")).containsExactly("valid");
  }

  @Test
  void namesAWrongPinWithoutShowingIt() throws Exception {
    Run refused = run("export SPLICESIG_KEY_PIN=barley; sign");

    assertThat(refused.failedWith("refused the PIN").err()).doesNotContain("barley");
  }

  @Test
  void neverSendsAnEmptyPin() throws Exception {
    run("export SPLICESIG_KEY_PIN=; sign").failedWith("needs a PIN");
  }
}
