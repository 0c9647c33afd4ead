package org.splicesig.federation.internal.link.protocol;

import com.google.protobuf.ByteString;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.Resumption;

/** The end that dials: it proves its origin, and then sends one peer's outbox. */
public final class SendingEnd implements LinkEnd {

  private static final int PAGES_UNRECORDED = 8;

  private final Credentials credentials;
  private final String peer;
  private final PeerOutbox outbox;
  private final FrameSink sink;

  /** The key documents that the peer has had on this link, by origin. */
  private final Map<String, Frame.Keys> told = new HashMap<>();

  private @Nullable ByteString nonce;
  private @Nullable Handshake handshake;
  private volatile @Nullable KeyId peerKey;
  private @Nullable SendWindow window;
  private int unrecordedPages;
  private Frame.@Nullable Want wanted;

  public SendingEnd(Credentials credentials, String peer, PeerOutbox outbox, FrameSink sink) {
    this.credentials = credentials;
    this.peer = peer;
    this.outbox = outbox;
    this.sink = sink;
  }

  @Override
  public boolean wantsFrames() {
    return true;
  }

  @Override
  public boolean isOpen() {
    return peerKey != null;
  }

  @Override
  public void receive(Frame frame) throws LinkException {
    if (frame instanceof Frame.Challenge challenge && nonce != null && handshake == null) {
      handshake = new Handshake(credentials.origin(), peer, nonce, challenge.nonce());
      Frame.Proof proof =
          handshake.prove(Handshake.Role.DIALLER, credentials, ByteString.EMPTY, List.of());
      told.put(credentials.origin(), proof.keys());
      sink.send(proof);
    } else if (frame instanceof Frame.Proof proof && handshake != null && !isOpen()) {
      KeyId key = handshake.check(Handshake.Role.DIALLED, credentials, proof);
      credentials.requireCurrent(peer, key);
      peerKey = key;
      resume(proof);
    } else if (frame instanceof Frame.Ack ack && window != null) {
      window.answer(ack);
    } else if (frame instanceof Frame.Want want && isOpen() && wanted == null) {
      wanted = want;
    } else if (!(frame instanceof Frame.Unknown && isOpen())) {
      throw LinkException.outOfTurn(frame);
    }
  }

  private void resume(Frame.Proof proof) {
    boolean isKnown = outbox.recognises(proof.lastId());
    Resumption resumption = outbox.resume(proof);
    window = new SendWindow(outbox, resumption.after());
    if (resumption.gap()) {
      sink.send(new Frame.Gap());
    } else if (!isKnown && proof.knowsSeals()) {
      sink.send(new Frame.Recheck());
    }
    // The peer may have come to trust one of these since it was sent their messages.
    outbox
        .forwarded()
        .forEach(origin -> told.putIfAbsent(origin, new Frame.Keys(origin, List.of(), List.of())));
  }

  @Override
  public boolean step() throws LinkException {
    if (nonce == null) {
      nonce = credentials.nonce();
      sink.send(new Frame.Hello(Frame.VERSION, credentials.origin(), peer, nonce));
    }
    if (peerKey == null || window == null) {
      return false;
    }
    credentials.requireCurrent(peer, peerKey);
    OutboxPlace before = window.sent();
    List<PeerOutbox.Batch> batches = sink.hasRoom() ? window.take() : List.of();
    PeerOutbox.Reply reply = wanted != null && sink.hasRoom() ? outbox.answer(wanted) : null;
    // Checked after the batches are read, so that none goes ahead of the key that signed it.
    if (!credentials.document(credentials.origin()).equals(told.get(credentials.origin()))) {
      throw new LinkException("the keys of " + credentials.origin() + " have changed");
    }
    if (sink.hasRoom()) {
      List.copyOf(told.keySet()).forEach(this::tell);
    }
    batches.forEach(this::send);
    if (reply != null) {
      reply.origins().forEach(this::tell);
      sink.send(reply.frame());
      wanted = null;
    }
    boolean movedOn = !window.sent().equals(before);
    // Recording waits for the store's turn, so a link with a backlog goes on for a few pages first.
    if (!movedOn || ++unrecordedPages == PAGES_UNRECORDED) {
      window.record();
      unrecordedPages = 0;
    }
    return movedOn;
  }

  /** Sends another origin's document, unless the peer has had it as it is now. */
  private void tell(String origin) {
    if (!origin.equals(credentials.origin())) {
      Frame.Keys keys = credentials.document(origin);
      if (!keys.equals(told.put(origin, keys)) && !keys.isEmpty()) {
        sink.send(keys);
      }
    }
  }

  private void send(PeerOutbox.Batch batch) {
    batch.origins().forEach(this::tell);
    sink.send(batch.frame());
  }
}
