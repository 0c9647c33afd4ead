package org.splicesig.gateway.internal.protocol;

import com.google.protobuf.ByteString;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;

/** The end that dials: it proves its origin, and then sends one peer's outbox. */
public final class SendingEnd implements End {
  /** Only ids are held for these; the line's room bounds the bytes. */
  private static final int MAX_IN_FLIGHT = 65_536;

  private final Credentials credentials;
  private final String peer;
  private final Outlet outlet;
  private final Line line;
  private final Deque<FrameId> inFlight = new ArrayDeque<>();

  /** The key documents that the peer has had on this link, by origin. */
  private final Map<String, Frame.Keys> told = new HashMap<>();

  private @Nullable ByteString nonce;
  private @Nullable Handshake handshake;
  private volatile @Nullable KeyId peerKey;
  private long sent;
  private long acknowledged;
  private long recorded;

  public SendingEnd(Credentials credentials, String peer, Outlet outlet, Line line) {
    this.credentials = credentials;
    this.peer = peer;
    this.outlet = outlet;
    this.line = line;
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
      line.send(proof);
    } else if (frame instanceof Frame.Proof proof && handshake != null && !isOpen()) {
      KeyId key = handshake.check(Handshake.Role.DIALLED, credentials, proof);
      credentials.requireCurrent(peer, key);
      peerKey = key;
      resume(proof);
    } else if (frame instanceof Frame.Ack ack && isOpen()) {
      take(ack);
    } else if (!(frame instanceof Frame.Unknown && isOpen())) {
      throw LinkException.outOfTurn(frame);
    }
  }

  private void resume(Frame.Proof proof) {
    Resumption resumption = outlet.resume(FrameId.parse(proof.lastId()), proof.trusted());
    sent = resumption.after();
    acknowledged = sent;
    recorded = sent;
    if (resumption.gap()) {
      line.send(new Frame.Gap());
    }
    // The peer may have come to trust one of these since it was sent their messages.
    outlet
        .forwarded()
        .forEach(origin -> told.putIfAbsent(origin, new Frame.Keys(origin, List.of(), List.of())));
  }

  private void take(Frame.Ack ack) throws LinkException {
    FrameId id = FrameId.parse(ack.id());
    while (!id.equals(inFlight.poll())) {
      if (inFlight.isEmpty()) {
        throw new LinkException("an acknowledgement names no batch that is in flight");
      }
    }
    acknowledged = id.position();
    if (ack.refused() > 0) {
      outlet.refused(ack.refused(), ack.reason());
    }
  }

  @Override
  public boolean step() throws LinkException {
    if (nonce == null) {
      nonce = credentials.nonce();
      line.send(new Frame.Hello(Frame.VERSION, credentials.origin(), peer, nonce));
    }
    if (peerKey == null) {
      return false;
    }
    credentials.requireCurrent(peer, peerKey);
    List<Outlet.Parcel> parcels =
        line.hasRoom() && inFlight.size() < MAX_IN_FLIGHT ? outlet.after(sent) : List.of();
    // Checked after the parcels are read, so that none goes ahead of the key that signed it.
    if (!credentials.document(credentials.origin()).equals(told.get(credentials.origin()))) {
      throw new LinkException("the keys of " + credentials.origin() + " have changed");
    }
    if (line.hasRoom()) {
      List.copyOf(told.keySet()).forEach(this::tell);
    }
    parcels.forEach(this::send);
    if (acknowledged > recorded) {
      outlet.acknowledge(acknowledged);
      recorded = acknowledged;
    }
    return !parcels.isEmpty();
  }

  /** Sends another origin's document, unless the peer has had it as it is now. */
  private void tell(String origin) {
    if (!origin.equals(credentials.origin())) {
      Frame.Keys keys = credentials.document(origin);
      if (!keys.equals(told.put(origin, keys)) && !keys.isEmpty()) {
        line.send(keys);
      }
    }
  }

  private void send(Outlet.Parcel parcel) {
    tell(parcel.origin());
    line.send(new Frame.Batch(parcel.id().bytes(), parcel.bundle()));
    inFlight.add(parcel.id());
    sent = parcel.id().position();
  }
}
