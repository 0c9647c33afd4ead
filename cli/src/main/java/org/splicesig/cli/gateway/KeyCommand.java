package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Session;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.OwnKey;
import org.splicesig.gateway.server.GatewayDirectory;
import org.splicesig.gateway.server.KeyFingerprint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig key}. */
@Command(name = "key", description = "Rotate, list and revoke a gateway's own keys.")
public final class KeyCommand {
  @Spec private @Nullable CommandSpec spec;

  @Command(description = "Move to a new key, which the current one endorses, and print its id.")
  void rotate(
      @Mixin Target target,
      @Option(
              names = "--algorithm",
              paramLabel = "NAME",
              description = "For a new signing.key. Default: that of the current key.")
          @Nullable Algorithm algorithm,
      @Option(
              names = "--config",
              paramLabel = "FILE",
              description =
                  "To move to a key that you have made: a copy of splicesig.toml with [key] set for it.")
          @Nullable Path config,
      @Option(names = "--public-key", paramLabel = "FILE", description = "That key's public half.")
          @Nullable Path publicKey)
      throws IOException {
    GatewayDirectory directory = target.open();
    VerifyingKey next;
    if (config == null && publicKey == null) {
      next = directory.rotateKey(Optional.ofNullable(algorithm));
    } else if (config != null && publicKey != null && algorithm == null) {
      next = VerifyingKey.read(publicKey);
      directory.rotateKey(config, next, session().environment());
    } else {
      throw new CommandException("--config and --public-key go together, and without --algorithm");
    }
    session().print(next.id() + "\n");
  }

  @Command(
      description =
          "Print each key's id, algorithm, status and fingerprint, oldest first. The current key's line ends with the command to hand to a peer.")
  void list(@Mixin Target target) throws IOException {
    GatewayDirectory directory = target.open();
    KeyRing ring = directory.trust().keys();
    for (OwnKey key : ring.keys()) {
      VerifyingKey it = key.publicKey();
      Rows.print(
          requireNonNull(spec),
          it.id().toString(),
          it.algorithm(),
          ring.status(key),
          KeyFingerprint.of(it).toString(),
          it.equals(ring.current()) ? joinLine(directory, it) : "");
    }
  }

  /** A slip in the settings must not hide the keys. */
  private String joinLine(GatewayDirectory directory, VerifyingKey key) {
    try {
      return JoinLine.of(directory, key);
    } catch (IOException e) {
      session().tell("the command for a peer is left out: " + e.getMessage());
      return "";
    }
  }

  @Command(description = "Revoke a retired key for good: nothing that it signed is valid.")
  void revoke(
      @Mixin Target target,
      @Parameters(index = "1", paramLabel = "ID", description = "The key's id, from 'key list'.")
          String id)
      throws IOException {
    target.open().revokeKey(KeyId.parse(id), session().environment());
  }

  private Session session() {
    return Session.of(requireNonNull(spec));
  }
}
