package org.splicesig.federation.internal.link.protocol;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Note;

/**
 * The end that is dialled. It signs nothing until the dialler is proven, and acknowledges nothing
 * until it is on disk. Batches that come during one sync share the next.
 */
public final class ReceivingEnd implements LinkEnd {
  private static final int GROUP_BYTES = 1 << 20;
  private static final int GROUP_BATCHES = 1024;
  private static final int MAX_ORIGINS = 4096;

  private final Credentials credentials;
  private final PeerInbox.Admission admission;
  private final FrameSink sink;
  private final Queue<Frame.Batch> unstored = new ArrayDeque<>();

  /**
   * The trusted keys of each origin whose document has come on this link, as they stood then. When
   * they change, the link starts again, since those documents may now teach more.
   */
  private final Map<String, List<KeyId>> judgedBy = new HashMap<>();

  private long unstoredBytes;
  private @Nullable Handshake handshake;
  private volatile @Nullable KeyId peerKey;
  private boolean peerKnowsSeals;
  private boolean hasRechecked;
  private volatile boolean isStalled;

  /** The one want that is open, and its answer from when that comes until it is stored. */
  private Frame.@Nullable Want asked;

  private Frame.@Nullable Answer answer;

  public ReceivingEnd(Credentials credentials, PeerInbox.Admission admission, FrameSink sink) {
    this.credentials = credentials;
    this.admission = admission;
    this.sink = sink;
  }

  @Override
  public boolean wantsFrames() {
    return unstoredBytes < GROUP_BYTES && unstored.size() < GROUP_BATCHES;
  }

  @Override
  public boolean isStalled() {
    return isStalled;
  }

  @Override
  public boolean isOpen() {
    return peerKey != null;
  }

  @Override
  public void receive(Frame frame) throws LinkException {
    if (frame instanceof Frame.Hello hello && handshake == null) {
      challenge(hello);
    } else if (frame instanceof Frame.Proof proof && handshake != null && !isOpen()) {
      peerKey = check(handshake, proof);
      peerKnowsSeals = proof.knowsSeals();
      List<KeyId> trusted = credentials.verifying(handshake.dialler());
      judgedBy.put(handshake.dialler(), trusted);
      List<KeyId> newest =
          trusted.subList(Math.max(0, trusted.size() - Frame.MAX_KEY_IDS), trusted.size());
      sink.send(
          handshake.prove(
              Handshake.Role.DIALLED, credentials, inbox().open(peerKnowsSeals), newest));
    } else if (frame instanceof Frame.Batch batch && isOpen()) {
      unstored.add(batch);
      unstoredBytes += weight(batch);
    } else if (frame instanceof Frame.Answer given && asked != null && answer == null) {
      answer = given;
    } else if (frame instanceof Frame.Recheck && isOpen()) {
      recheck();
    } else if (frame instanceof Frame.Keys keys && isOpen()) {
      try {
        credentials.learn(keys);
      } catch (MalformedException e) {
        // It comes at the start of every link, so to close would shut the peer's own messages out.
        inbox().refuseKeys("the key document of " + keys.origin() + " is refused: " + e.reason());
      }
      if (judgedBy.size() < MAX_ORIGINS || judgedBy.containsKey(keys.origin())) {
        judgedBy.put(keys.origin(), credentials.verifying(keys.origin()));
      }
    } else if (frame instanceof Frame.Gap && isOpen()) {
      inbox().gap();
      recheck();
    } else if (!(frame instanceof Frame.Unknown && isOpen())) {
      throw LinkException.outOfTurn(frame);
    }
  }

  /** Notes that share a root signature each have a copy once they are stored. */
  private static long weight(Frame.Batch batch) {
    return batch.bundle().size() + batch.notes().stream().mapToLong(Note::bytes).sum();
  }

  private void recheck() throws LinkException {
    if (!hasRechecked) {
      hasRechecked = true;
      inbox().recheck();
    }
  }

  private void challenge(Frame.Hello hello) throws LinkException {
    if (hello.version() != Frame.VERSION) {
      throw new LinkException("this gateway speaks version " + Frame.VERSION + " only");
    }
    if (!hello.dialled().equals(credentials.origin())) {
      throw new LinkException("this is " + credentials.origin() + ", not " + hello.dialled());
    }
    handshake = new Handshake(hello.dialler(), hello.dialled(), hello.nonce(), credentials.nonce());
    sink.send(new Frame.Challenge(handshake.dialledNonce()));
  }

  /** Whoever proves nothing gets one answer, since the cause would tell it who is a peer. */
  private KeyId check(Handshake signed, Frame.Proof proof) throws LinkException {
    KeyId key;
    try {
      key = signed.check(Handshake.Role.DIALLER, credentials, proof);
    } catch (LinkException e) {
      admission.unproven(signed.dialler(), String.valueOf(e.getMessage()));
      throw new LinkException(
          "%s is not proven: it is not a peer of %s, or no trusted key signed its proof"
              .formatted(signed.dialler(), signed.dialled()));
    }
    credentials.requireCurrent(signed.dialler(), key);
    return key;
  }

  /** Asks each time, since a peer can be removed or cut off while its link is open. */
  private PeerInbox inbox() throws LinkException {
    return admission.admit(requireNonNull(handshake).dialler());
  }

  @Override
  public boolean step() throws LinkException {
    if (peerKey == null) {
      return false;
    }
    PeerInbox inbox = inbox();
    credentials.requireCurrent(requireNonNull(handshake).dialler(), peerKey);
    for (Map.Entry<String, List<KeyId>> then : judgedBy.entrySet()) {
      if (!then.getValue().equals(credentials.verifying(then.getKey()))) {
        throw new LinkException("the keys that are trusted for " + then.getKey() + " have changed");
      }
    }
    if (asked != null && answer != null && inbox.hasRoom()) {
      inbox.store(asked, answer);
      asked = null;
      answer = null;
    }
    if (asked == null && peerKnowsSeals && sink.hasRoom()) {
      asked = inbox.nextWant().orElse(null);
      Optional.ofNullable(asked).ifPresent(sink::send);
    }
    // A peer that reads no acknowledgements is not read either, or they would pile up.
    if (unstored.isEmpty() || !sink.hasRoom() || !inbox.hasRoom()) {
      isStalled = answer != null || !unstored.isEmpty();
      return false;
    }
    sink.send(inbox.store(unstored));
    unstoredBytes = unstored.stream().mapToLong(ReceivingEnd::weight).sum();
    return true;
  }
}
