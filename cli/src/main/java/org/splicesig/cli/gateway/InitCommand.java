package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import org.splicesig.gateway.server.GatewayDirectory;
import org.splicesig.gateway.server.KeyFingerprint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig init}. */
@Command(name = "init", description = "Make a gateway's directory: settings, a key and a token.")
public final class InitCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;
  @Mixin private Target target = new Target();

  @Option(
      names = "--origin",
      required = true,
      paramLabel = "NAME",
      converter = Converters.Origin.class,
      description = "The name to sign as, such as a.example.")
  private String origin = "";

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen. Default: ${DEFAULT-VALUE}.")
  private String listen = "127.0.0.1:8470";

  @Option(
      names = "--algorithm",
      paramLabel = "NAME",
      description = "The key's algorithm, as for keygen. Default: ${DEFAULT-VALUE}.")
  private Algorithm algorithm = Algorithm.ED25519;

  @Option(
      names = "--store",
      paramLabel = "JDBC_URL",
      description =
          "A PostgreSQL database, in which it makes the tables. Its password may be in SPLICESIG_STORE_PASSWORD. Default: an SQLite file.")
  private @Nullable String store;

  @Override
  public Integer call() throws IOException {
    SigningKey key = SigningKey.generate(algorithm);
    Session session = Session.of(requireNonNull(spec));
    GatewayDirectory directory =
        GatewayDirectory.create(target.path(), origin, listen, key, store, session.environment());
    session.print(
        Text.printable(
                "%s signs with key %s (%s); %s holds a token with every scope"
                    .formatted(
                        directory.origin(),
                        key.verifyingKey().id(),
                        algorithm,
                        directory.firstTokenFile()))
            + "\nThe key's fingerprint is "
            + KeyFingerprint.of(key.verifyingKey())
            + "\nHand a peer this command, by a way that nobody can tamper with:\n  "
            + JoinLine.of(directory, key.verifyingKey())
            + "\n");
    directory
        .exposure()
        .ifPresent(cause -> session.tell("serve will refuse this as it is: " + cause));
    return ExitStatus.OK;
  }
}
