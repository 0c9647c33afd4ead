package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.cli.Run;
import org.splicesig.cli.main.Splicesig;

/** A gateway whose key is made in, and never leaves, a real SoftHSM2 token. */
class HsmTest {
  private static final String PIN = "pin-8273645";

  @TempDir Path dir;

  @Test
  void signsLosesItsSessionAndItsTokenAndRecovers() throws Exception {
    Path gateway = dir.resolve("gateway");
    Run.of("init", gateway, "--origin", "a.example").succeeded();
    Map<String, String> environment = moveKeyToToken(gateway);

    try (var served = new Served(gateway, ServeWithHsmSwitch.class, environment)) {
      served.assertValid(served.sign().join());

      restartHsm(served);
      served.assertValid(served.sign().join());

      Files.move(dir.resolve("tokens"), dir.resolve("away"));
      Files.createDirectory(dir.resolve("tokens"));
      restartHsm(served);
      assertThatThrownBy(served.sign()::join).hasMessageContaining("HTTP 503");
      assertThat(served.get("/healthz").statusCode()).isEqualTo(503);
      assertThat(served.get("/v1/status").body()).contains("pkcs11", "there is no token");

      Files.delete(dir.resolve("tokens"));
      Files.move(dir.resolve("away"), dir.resolve("tokens"));
      restartHsm(served);
      Served.until(() -> served.get("/healthz").statusCode() == 200);
      served.assertValid(served.sign().join());
      assertThat(served.log()).contains("signing has stopped", "signs again").doesNotContain(PIN);
    }

    Files.writeString(gateway.resolve("pin"), "wrong");
    try (var served = new Served(gateway, Splicesig.class, environment)) {
      assertThat(served.process.waitFor()).isEqualTo(2);
      assertThat(served.log()).contains("refused the PIN");
    }
  }

  private static void restartHsm(Served served) throws IOException {
    served.process.getOutputStream().write('\n');
    served.process.getOutputStream().flush();
    assertThat(served.line()).isEqualTo("restarted");
  }

  private Map<String, String> moveKeyToToken(Path gateway) throws IOException {
    Optional<Path> library =
        Stream.of("/usr/lib", "/usr/lib64", "/usr/local/lib", "/opt/homebrew/lib")
            .map(lib -> Path.of(lib, "softhsm/libsofthsm2.so"))
            .filter(Files::exists)
            .findFirst();
    Tools.require(library.isPresent(), "SoftHSM2");
    Path tokens = Files.createDirectory(dir.resolve("tokens"));
    Path settings =
        Files.writeString(dir.resolve("softhsm2.conf"), "directories.tokendir = " + tokens + "\n");
    Map<String, String> environment =
        Map.of(
            "SOFTHSM2_CONF",
            settings.toString(),
            ServeWithHsmSwitch.LIBRARY,
            library.get().toString());
    String slot =
        Tools.run(
                dir,
                environment,
                "softhsm2-util",
                "--init-token --free --label t --so-pin 1234 --pin " + PIN)
            .replaceFirst("(?s).*slot (\\d+).*", "$1");
    String token = "library = \"" + library.get() + "\"\nslot = " + slot + "\n";
    Files.writeString(dir.resolve("hsm.cfg"), "name = hsm\n" + token);

    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    String store =
        "-storetype PKCS11 -keystore NONE -addprovider SunPKCS11 -providerArg hsm.cfg -alias k -storepass "
            + PIN;
    Tools.run(
        dir,
        environment,
        keytool,
        store + " -genkeypair -keyalg EC -groupname secp256r1 -dname CN=a");
    Tools.run(dir, environment, keytool, store + " -exportcert -rfc -file gateway/signing.pub");
    Files.delete(gateway.resolve("signing.key"));
    Files.writeString(gateway.resolve("pin"), PIN + "\n");
    Files.writeString(
        gateway.resolve("splicesig.toml"),
        "origin = 'a.example'\nlisten = '127.0.0.1:0'\n[key]\ntype = 'pkcs11'\nlabel = 'k'\npin_file = 'pin'\n"
            + token);
    return environment;
  }
}
