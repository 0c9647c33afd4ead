package org.splicesig.federation.trust;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.model.Contexts;
import org.splicesig.spi.NodeUrl;

/**
 * Another origin, and the keys that the operator has pinned for it.
 *
 * @param url its gateway; null if its keys are only trusted
 * @param prefixes the conversations that it shares with this node; empty for all
 * @param endorsements those that followed from trusted keys, oldest first
 * @param revocations those that it made itself, kept to be passed on
 */
public record Peer(
    String origin,
    @Nullable String url,
    List<String> prefixes,
    List<VerifyingKey> keys,
    List<KeyStatement> endorsements,
    List<KeyStatement> revocations) {
  public Peer {
    origin = Contexts.origin(origin);
    if (url != null) {
      var unused = NodeUrl.parse(url);
    }
    prefixes = prefixes.stream().map(Contexts::conversation).distinct().toList();
    keys = List.copyOf(new LinkedHashSet<>(keys));
    endorsements = List.copyOf(endorsements);
    revocations = List.copyOf(revocations);
  }

  /** Makes a peer as the operator adds it. */
  public Peer(String origin, @Nullable String url, List<String> prefixes, List<VerifyingKey> keys) {
    this(origin, url, prefixes, keys, List.of(), List.of());
  }

  /** Returns whether it may send, and be sent, a conversation. */
  public boolean shares(String conversation) {
    return prefixes.isEmpty() || prefixes.stream().anyMatch(conversation::startsWith);
  }

  Peer withEndorsement(KeyStatement more) {
    return new Peer(origin, url, prefixes, keys, plus(endorsements, more), revocations);
  }

  Peer withRevocation(KeyStatement more) {
    return new Peer(origin, url, prefixes, keys, endorsements, plus(revocations, more));
  }

  private static List<KeyStatement> plus(List<KeyStatement> some, KeyStatement more) {
    return Stream.concat(some.stream(), Stream.of(more)).toList();
  }

  /** Returns this peer with the keys of {@code update} too, and its URL and prefixes if any. */
  Peer updated(Peer update) {
    return new Peer(
        origin,
        update.url == null ? url : update.url,
        update.prefixes.isEmpty() ? prefixes : update.prefixes,
        Stream.concat(keys.stream(), update.keys.stream()).toList(),
        endorsements,
        revocations);
  }
}
