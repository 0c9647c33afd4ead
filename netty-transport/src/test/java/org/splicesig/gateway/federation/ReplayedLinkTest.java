package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.splicesig.Message;
import org.splicesig.federation.transport.FrameChannel;
import org.splicesig.federation.transport.FrameReceiver;
import org.splicesig.federation.transport.MemoryNetwork;
import org.splicesig.federation.transport.Transport;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.server.Surroundings;
import org.splicesig.proto.v1.Ack;
import org.splicesig.proto.v1.Frame;
import org.splicesig.proto.v1.Proof;

/**
 * Plays each side of the link that was recorded between two gateways of the first release, A and B,
 * to a gateway of today in the other's place. The signature in the handshake is made afresh, since
 * it covers a new nonce.
 */
class ReplayedLinkTest extends Mesh {
  private static final String URL_OF_A = "https://a.example";
  private static final String URL_OF_B = "https://b.example";

  private final MemoryNetwork network = new MemoryNetwork();
  private final Player player = new Player();
  private List<Frame> fromA;
  private List<Frame> fromB;
  private Member a;
  private Member b;

  @BeforeEach
  void copy() throws IOException {
    fromA = Sample.frames("dialler");
    fromB = Sample.frames("dialled");
    a = Sample.copy("a.example", this);
    b = Sample.copy("b.example", this);
  }

  @Test
  void whatTheReleaseSentIsStoredAndRead() throws Exception {
    Files.delete(b.site.path.resolve(Directory.STORE));
    b.url(a, null);
    b.trust(a, "room");
    start(b, URL_OF_B);
    playAt(URL_OF_A).dial(URL_OF_B, 0, player::open).toCompletableFuture().join();

    player.send(fromA.get(0));
    ByteString challenge = player.next().getChallenge().getNonce();
    player.send(signedAgain(fromA.get(1), a, "dialler", fromA.get(0), challenge));
    Proof proof = player.next().getProof();
    assertThat(proof.getKeys()).isEqualTo(fromB.get(1).getProof().getKeys());
    assertThat(proof.getKeyIds().size()).isEqualTo(fromB.get(1).getProof().getKeyIds().size());

    fromA.subList(2, fromA.size() - 1).forEach(player::send);
    ByteString lastId = fromA.get(fromA.size() - 2).getBatch().getId();
    long refused = 0;
    Ack ack;
    do {
      ack = player.next().getAck();
      refused += ack.getRefused();
    } while (!ack.getId().equals(lastId));

    assertThat(refused).as("the message outside the prefix").isOne();
    b.assertReads("room-1", "a, once");
    b.assertReads("room-4", "c, superseded");
    b.assertReads("room-5", "a, revoked key", "a, retired key", "a, current key");
    b.assertReads("hall");
    assertThat(b.count(a.origin, "/link/gaps")).isOne();

    player.send(Iterables.getLast(fromA));
    eventually(() -> b.peer(a.origin).at("/link/incoming").toString().contains("shutting down"));
  }

  @Test
  void whatTheReleaseAnsweredBringsTheSameFramesAndEmptiesTheOutbox() throws Exception {
    playAt(URL_OF_B);
    start(a, URL_OF_A);

    Frame hello = player.next();
    assertThat(comparable(hello)).isEqualTo(comparable(fromA.get(0)));
    player.send(fromB.get(0));
    assertThat(comparable(player.next())).isEqualTo(comparable(fromA.get(1)));
    ByteString challenge = fromB.get(0).getChallenge().getNonce();
    player.send(signedAgain(fromB.get(1), b, "dialled", hello, challenge));

    // A batch whose key has been revoked is signed again, and so gets a new id.
    Map<ByteString, ByteString> ids = new HashMap<>();
    for (Frame recorded : fromA.subList(2, fromA.size() - 1)) {
      Frame sent = player.next();
      assertThat(comparable(sent)).isEqualTo(comparable(recorded));
      ids.put(recorded.getBatch().getId(), sent.getBatch().getId());
    }
    assertThat(a.count(b.origin, "/backlog/outbox_messages")).isPositive();
    fromB.stream()
        .filter(Frame::hasAck)
        .map(frame -> frame.getAck().toBuilder().setId(ids.get(frame.getAck().getId())))
        .forEach(ack -> player.send(Frame.newBuilder().setAck(ack).build()));
    a.drain(b);
    eventually(() -> a.count(b.origin, "/rejections/there/messages") == 1);
  }

  /** Returns a frame without what is random, and without fields that the release would ignore. */
  private static Object comparable(Frame frame) {
    return switch (frame.getKindCase()) {
      case HELLO ->
          List.of(
              frame.getHello().getVersion(),
              frame.getHello().getDialler(),
              frame.getHello().getDialled());
      case PROOF -> frame.getProof().getKeys();
      case BATCH ->
          List.of(
              frame.getBatch().getBundle().getOrigin(),
              frame.getBatch().getBundle().getMessagesList());
      default -> frame;
    };
  }

  private static Frame signedAgain(
      Frame proof, Member signer, String role, Frame hello, ByteString challenge) {
    HexFormat hex = HexFormat.of();
    String lines =
        "%s\na.example\nb.example\n%s\n%s\n"
            .formatted(
                role,
                hex.formatHex(hello.getHello().getNonce().toByteArray()),
                hex.formatHex(challenge.toByteArray()));
    Message message = Message.of(lines.getBytes(UTF_8), "splicesig/link");
    byte[] signature = Stranger.sign(signer.origin, signer.site.key, message).signature();
    return Frame.newBuilder()
        .setProof(proof.getProof().toBuilder().setSignature(ByteString.copyFrom(signature)))
        .build();
  }

  /** Starts a gateway on the day of the recording, with its links on the test's network alone. */
  private void start(Member gateway, String url) throws IOException {
    InstantSource made = InstantSource.fixed(Instant.parse(Sample.facts().get("made").asText()));
    gateway.site.start(
        new Surroundings(
            Map.of(), key -> key, (node, store) -> node.clock(made).transport(network.at(url))));
  }

  private Transport playAt(String url) throws IOException {
    Transport transport = closing(network.at(url));
    transport.listen(player::open, error -> {});
    return transport;
  }

  /** The recorded side's end of the one channel. */
  private static final class Player implements FrameReceiver {
    private final BlockingQueue<byte[]> received = new LinkedBlockingQueue<>();
    private volatile FrameChannel channel;

    FrameReceiver open(FrameChannel opened) {
      channel = opened;
      return this;
    }

    void send(Frame frame) {
      channel.send(frame.toByteArray());
    }

    Frame next() throws Exception {
      Frame frame = Frame.parseFrom(requireNonNull(received.poll(60, SECONDS), "no frame came"));
      assertThat(frame.hasGoodbye()).as("%s", frame).isFalse();
      return frame;
    }

    @Override
    public void onFrame(byte[] frame) {
      received.add(frame);
    }

    @Override
    public void onWritable() {}

    @Override
    public void onViolation(String reason) {}

    @Override
    public void onClose() {}

    @Override
    public boolean isProven() {
      return true;
    }
  }
}
