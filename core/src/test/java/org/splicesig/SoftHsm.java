package org.splicesig;

import static org.splicesig.KeyLab.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A SoftHSM2 installation with its tokens in a test's directory. */
record SoftHsm(Path library, KeyLab lab) {
  static final String PIN = "123456";

  static SoftHsm in(Path dir) throws IOException {
    Path library =
        Programs.first(
            "SoftHSM2",
            Stream.of("/usr/lib", "/usr/lib64", "/usr/local/lib", "/opt/homebrew/lib")
                .map(lib -> Path.of(lib, "softhsm/libsofthsm2.so")));
    var lab = new KeyLab(dir);
    Path tokens = Files.createDirectory(lab.file("tokens"));
    lab.save("softhsm2.conf", "directories.tokendir = " + tokens + "\n");
    return new SoftHsm(library, lab);
  }

  /** Makes a token and returns the id of its slot. */
  String newToken(String label) {
    String said =
        Programs.run(
            lab.dir(),
            environment(),
            Programs.find("softhsm2-util"),
            words("--init-token --free --label " + label + " --pin " + PIN + " --so-pin " + PIN));
    return Pattern.compile("slot (\\d+)").matcher(said).results().toList().get(0).group(1);
  }

  /** SoftHSM2 finds its tokens through the environment, so it needs a JVM of its own. */
  String runMain(Class<?> main, String... arguments) {
    List<String> java =
        List.of(
            "-XX:TieredStopAtLevel=1",
            "--add-opens=jdk.crypto.cryptoki/sun.security.pkcs11.wrapper=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    return Programs.run(
        lab.dir(),
        environment(),
        Path.of(System.getProperty("java.home"), "bin", "java"),
        Stream.concat(java.stream(), Stream.of(arguments)).toArray(String[]::new));
  }

  private Map<String, String> environment() {
    return Map.of("SOFTHSM2_CONF", lab.file("softhsm2.conf").toString());
  }
}
