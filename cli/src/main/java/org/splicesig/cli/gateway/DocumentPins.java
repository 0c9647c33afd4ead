package org.splicesig.cli.gateway;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.splicesig.KeyDocument;
import org.splicesig.KeyDocument.ListedKey;
import org.splicesig.KeyDocument.Status;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.gateway.internal.directory.KeyLearning;
import org.splicesig.gateway.internal.directory.Peer;
import org.splicesig.gateway.internal.directory.Peers;

/**
 * What {@code peer add} makes of a key document. The operator vouches for it, as for a key's file,
 * so its keys are pinned and its revocations hold for good.
 *
 * <p>A gateway takes a pinned key for retired, and lets it open no link, only once that key has
 * endorsed a successor. So a retired key that endorsed none, such as one that was lost, is left
 * out.
 */
final class DocumentPins {
  private final Path file;
  private final KeyDocument document;
  private final Peer peer;
  private final Set<KeyId> endorsers = new HashSet<>();

  /** Takes the origin, URL and prefixes from {@code peer}. */
  DocumentPins(Path file, KeyDocument document, Peer peer) {
    this.file = file;
    this.document = document;
    this.peer = peer;
    if (!document.origin().equals(peer.origin())) {
      throw new CommandException(
          "%s: this key document is for %s, not for %s"
              .formatted(file, document.origin(), peer.origin()));
    }
    try {
      for (SignedMessage endorsement : document.endorsements()) {
        endorsers.add(endorsement.inspect().keyId());
      }
    } catch (MalformedException e) {
      throw refusal(e);
    }
  }

  /** Returns the retired keys that are not pinned. */
  List<KeyId> leftOut() {
    return document.keys().stream().filter(this::isLeftOut).map(it -> it.key().id()).toList();
  }

  private boolean isLeftOut(ListedKey listed) {
    return listed.status() == Status.RETIRED && !endorsers.contains(listed.key().id());
  }

  Peers addTo(Peers before) {
    String origin = peer.origin();
    // A current key that this gateway has revoked stays in, for Peers.with to refuse by name.
    List<VerifyingKey> pins =
        document.keys().stream()
            .filter(it -> !isLeftOut(it))
            .filter(it -> it.status() == Status.CURRENT || !before.isRevoked(origin, it.key().id()))
            .map(ListedKey::key)
            .toList();
    Peers learned;
    try {
      // The revoked keys are revoked last, so that the statements which they signed can be checked.
      learned =
          KeyLearning.learn(
              before.with(new Peer(origin, peer.url(), peer.prefixes(), pins)),
              origin,
              document.endorsements(),
              document.revocations());
    } catch (MalformedException e) {
      throw refusal(e);
    }
    List<Peers.Revoked> revoked = new ArrayList<>(learned.revoked());
    document.revoked().forEach(id -> revoked.add(new Peers.Revoked(origin, id)));
    return new Peers(learned.peers(), revoked);
  }

  private CommandException refusal(MalformedException e) {
    return new CommandException(file + ": " + e.reason(), e);
  }
}
