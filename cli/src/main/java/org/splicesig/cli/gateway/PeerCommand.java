package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.PublicKeyFile;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.Session;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;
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
    List<String> shared = requireNonNullElse(prefixes, List.of());
    TrustStore trust = target.open().trust();
    if (!(file instanceof PublicKeyFile.Document listed)) {
      var peer = new Peer(origin.name, url, shared, file.keys());
      trust.changePeers(peers -> peers.with(peer));
      return;
    }
    KeyDocument document = listed.document();
    if (!document.origin().equals(origin.name)) {
      throw new CommandException(
          "%s: this key document is for %s, not for %s"
              .formatted(key, document.origin(), origin.name));
    }
    trust.changePeers(peers -> peers.with(document, url, shared));
    PeerList peers = trust.peers();
    KeyLineage added = peers.lineage(peers.find(origin.name).orElseThrow());
    for (KeyDocument.ListedKey each : document.keys()) {
      if (added.standing(each.key().id()) == KeyLineage.Standing.UNKNOWN) {
        Session.of(requireNonNull(spec))
            .tell(
                "retired key %s has endorsed no successor, so it is not pinned: it could open links"
                    .formatted(each.key().id()));
      }
    }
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
