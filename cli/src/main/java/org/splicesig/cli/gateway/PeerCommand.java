package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.Session;
import org.splicesig.gateway.internal.directory.Lineage;
import org.splicesig.gateway.internal.directory.Peer;
import org.splicesig.gateway.internal.directory.Peers;
import org.splicesig.internal.keys.PublicKeyFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig peer}. */
@Command(name = "peer", description = "Say which other origins a gateway trusts and talks to.")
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

  @Command(description = "Trust a key for an origin, beside any that it has already.")
  void add(
      @Mixin Target target,
      @Mixin Origin origin,
      @Option(
              names = "--key",
              required = true,
              paramLabel = "FILE",
              description = "Its public key, or its key document.")
          Path key,
      @Option(
              names = "--url",
              paramLabel = "URL",
              description = "Its gateway, if messages are sent to it.")
          @Nullable String url,
      @Option(
              names = "--prefix",
              paramLabel = "TEXT",
              description =
                  "A start of the conversations that it may send and be sent. Default: all.")
          @Nullable List<String> prefixes)
      throws IOException {
    PublicKeyFile file = PublicKeyFile.read(key);
    var peer = new Peer(origin.name, url, prefixes == null ? List.of() : prefixes, file.keys());
    if (!(file instanceof PublicKeyFile.Document listed)) {
      target.open().changePeers(peers -> peers.with(peer));
      return;
    }
    var pins = new DocumentPins(key, listed.document(), peer);
    target.open().changePeers(pins::addTo);
    for (KeyId id : pins.leftOut()) {
      Session.of(requireNonNull(spec))
          .tell(
              "retired key %s has endorsed no successor, so it is not pinned: it could open links"
                  .formatted(id));
    }
  }

  @Command(description = "Print each key's origin, id, algorithm, status, URL and prefixes.")
  void list(@Mixin Target target) throws IOException {
    Peers peers = target.open().peers();
    for (Peer peer : peers.peers()) {
      Lineage lineage = peers.lineage(peer);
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
  void remove(@Mixin Target target, @Mixin Origin origin) throws IOException {
    target.open().changePeers(peers -> peers.without(origin.name));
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
    target.open().changePeers(peers -> peers.revoking(origin.name, id));
  }
}
