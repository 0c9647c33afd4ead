package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.PublicKeyFile;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Converters;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.federation.trust.TrustStore;
import org.splicesig.gateway.server.FetchedKeys;
import org.splicesig.gateway.server.GatewayDirectory;
import org.splicesig.gateway.server.KeyFingerprint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code splicesig peer add}. */
@Command(
    name = "add",
    description =
        "Trust a key for an origin, beside any that it has already: the one at --url that has --fingerprint, or the one in --key. With --url alone, show the keys there and pin nothing.")
final class PeerAddCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;
  @Mixin private Target target = new Target();

  @Option(
      names = "--origin",
      paramLabel = "NAME",
      converter = Converters.Origin.class,
      description = "The peer's origin. With --fingerprint, a new peer may be left to name itself.")
  private @Nullable String origin;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description = "Its public key, or its key document.")
  private @Nullable Path key;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Its gateway, if messages are sent to it.")
  private @Nullable String url;

  @Option(
      names = "--fingerprint",
      paramLabel = "HEX",
      description = "Its key's fingerprint, as its operator has it from 'key list'.")
  private @Nullable String fingerprint;

  @Option(
      names = "--update",
      description = "Let --fingerprint change the keys or URL of an --origin that is known here.")
  private boolean update;

  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description = "A start of the conversations that it may send and be sent. Default: all.")
  private List<String> prefixes = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    if (key != null && origin != null && fingerprint == null) {
      pinFile(key, origin);
    } else if (key == null && url != null && fingerprint != null) {
      pinFetched(url, new KeyFingerprint(fingerprint));
    } else if (key == null && url != null) {
      show(target.open().fetchKeys(url).document());
      throw new CommandException(
          "nothing is pinned, since anybody may have answered; get the fingerprint from the peer's operator, and give it as --fingerprint");
    } else {
      throw new CommandException("give --url and --fingerprint, or else --origin and --key");
    }
    return ExitStatus.OK;
  }

  private void show(KeyDocument document) throws IOException {
    for (KeyDocument.ListedKey each : document.keys()) {
      Rows.print(
          requireNonNull(spec),
          document.origin(),
          each.key().id().toString(),
          each.key().algorithm(),
          Ascii.toLowerCase(each.status().name()),
          KeyFingerprint.of(each.key()).toString());
    }
  }

  private void pinFetched(String from, KeyFingerprint wanted) throws IOException {
    GatewayDirectory directory = target.open();
    FetchedKeys fetched = directory.fetchKeys(from);
    String claimed = fetched.document().origin();
    directory
        .trust()
        .changePeers(
            peers -> fetched.pin(peers, wanted, Optional.ofNullable(origin), update, prefixes));
    session()
        .print(
            origin != null
                ? "pinned the key for " + claimed + "\n"
                : "pinned the key for "
                    + claimed
                    + ", as it calls itself; if you expected another name, remove this peer\n");
  }

  private void pinFile(Path path, String name) throws IOException {
    PublicKeyFile file = PublicKeyFile.read(path);
    TrustStore trust = target.open().trust();
    if (!(file instanceof PublicKeyFile.Document listed)) {
      var peer = new Peer(name, url, prefixes, file.keys());
      trust.changePeers(peers -> peers.with(peer));
      return;
    }
    KeyDocument document = listed.document();
    if (!document.origin().equals(name)) {
      throw new CommandException(
          "%s: this key document is for %s, not for %s".formatted(path, document.origin(), name));
    }
    trust.changePeers(peers -> peers.with(document, url, prefixes));
    PeerList peers = trust.peers();
    KeyLineage added = peers.lineage(peers.find(name).orElseThrow());
    for (KeyDocument.ListedKey each : document.keys()) {
      if (added.standing(each.key().id()) == KeyLineage.Standing.UNKNOWN) {
        session()
            .tell(
                "retired key %s has endorsed no successor, so it is not pinned: it could open links"
                    .formatted(each.key().id()));
      }
    }
  }

  private Session session() {
    return Session.of(requireNonNull(spec));
  }
}
