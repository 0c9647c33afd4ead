package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.fuzz.Checks.require;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.gateway.internal.config.Config;

/** The gateway's settings. They are only read: no key is opened, and no address is looked up. */
public final class ConfigTarget implements Target {
  private static final String LEAST = "origin = \"a.example\"\n";

  /** Returns the settings of a gateway that has only named itself, and {@code more}. */
  public static Config with(String more) throws IOException {
    return Config.read(MemoryFiles.holding((LEAST + more).getBytes(UTF_8)));
  }

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "format = 1\nlisten = \"[::1]:1\"\nmode = \"Merkle\"\npages = \"p\"\n[tls]\ncertificate = \"c\"\nkey = \"k\"\n",
            "[key]\ntype = \"command\"\ncommand = [\"./sign\", 'x']\nmax_signatures_per_second = 1.5\n",
            "[key]\ntype = \"pkcs11\"\nlibrary = \"l\"\nslot = 0\nlabel = \"k\"\npin_file = \"p\"\ndeadline_seconds = 2\n",
            "key = { file = \"k\" }\n[limits]\nmessage_bytes = 1_000\nmemory_bytes = 0x200000\nstall_seconds = 1e1\n",
            "[federation]\nlisten = \"a.example:2\"\nallow_plain_http = true\nretain_days = 0.5\ninbox_bytes = 4096\n")
        .map(more -> Input.seed(LEAST + more))
        .toList();
  }

  @Override
  public boolean run(Input input) throws IOException {
    Path file = MemoryFiles.holding(input.rest());
    Config config;
    try {
      config = Config.read(file);
    } catch (IOException e) {
      require(String.valueOf(e.getMessage()).startsWith(file + ":"), "a refusal names the file");
      return false;
    }
    // Whatever the file may say, the library must take.
    config.key().limits().applyTo(config.mode().builder(config.origin(), Samples.KEY));
    require(
        config.listen().hasPort() && config.limits().messageBytes() > 0, "settings are in range");
    return true;
  }
}
