package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.Session;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig peer}. */
@Command(
    name = "peer",
    description = "Say which other origins a gateway trusts and talks to.",
    subcommands = PeerAddCommand.class)
public final class PeerCommand {
  @Spec private @Nullable CommandSpec spec;

  static final class Origin {
    @Option(
        names = "--origin",
        required = true,
        paramLabel = "NAME",
        converter = Converters.Origin.class,
        description = "The peer's origin.")
    private String name = "";
  }

  @Command(description = "Print each key's origin, id, algorithm, status, URL and prefixes.")
  void list(@Mixin Target target) throws IOException {
    PeerList peers = target.open().trust().peers();
    for (Peer peer : peers.peers()) {
      KeyLineage lineage = peers.lineage(peer);
      for (VerifyingKey key : lineage.keys()) {
        Rows.print(
            requireNonNull(spec),
            peer.origin(),
            key.id().toString(),
            key.algorithm(),
            lineage.standing(key.id()).toString(),
            requireNonNullElse(peer.url(), ""),
            String.join(",", peer.prefixes()));
      }
    }
  }

  @Command(description = "Forget a peer, whose messages are then unknown-key. Revocations stay.")
  void remove(
      @Mixin Target target,
      @Mixin Origin origin,
      @Option(
              names = "--purge",
              description =
                  "Also delete every message that it has written, even if it was removed earlier.")
          boolean purge)
      throws IOException {
    if (!purge) {
      target.open().trust().changePeers(peers -> peers.without(origin.name));
    } else if (!target.open().purgePeer(origin.name)) {
      Session.of(requireNonNull(spec))
          .tell(origin.name + " is not a peer; any messages that it wrote as one are purged");
    }
  }

  @Command(description = "Revoke one of a peer's keys for good, or all if none is named.")
  void revoke(
      @Mixin Target target,
      @Mixin Origin origin,
      @Option(names = "--key", paramLabel = "FILE", description = "The public key.")
          @Nullable Path key,
      @Option(names = "--key-id", paramLabel = "ID", description = "Or its id, from 'peer list'.")
          @Nullable String keyId)
      throws IOException {
    if (key != null && keyId != null) {
      throw new CommandException("give --key or --key-id, not both");
    }
    Optional<KeyId> id =
        key != null
            ? Optional.of(VerifyingKey.read(key).id())
            : Optional.ofNullable(keyId).map(KeyId::parse);
    target.open().trust().changePeers(peers -> peers.revoking(origin.name, id));
  }
}
