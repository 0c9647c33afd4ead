package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Assertions;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.Signed;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.proto.v1.Batch;
import org.splicesig.proto.v1.Entry;
import org.splicesig.proto.v1.Frame;
import org.splicesig.proto.v1.Hello;
import org.splicesig.proto.v1.Keys;
import org.splicesig.proto.v1.Proof;

/**
 * A second implementation of the dialling side, from the manual: the JDK's WebSocket and protoc's
 * classes. It sends whatever a test tells it to, to a gateway that the test has started.
 */
final class Stranger implements WebSocket.Listener, AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final BlockingQueue<Frame> received = new LinkedBlockingQueue<>();
  private final WebSocket socket;
  private final String origin;
  private final String dialled;
  private ByteString partial = ByteString.EMPTY;
  ByteString nonce = ByteString.copyFrom(new SecureRandom().generateSeed(32));
  ByteString challenge;
  private int batches;

  Stranger(Member gateway, String origin) {
    this.origin = origin;
    dialled = gateway.origin;
    URI uri =
        URI.create("ws://127.0.0.1:" + gateway.site.federationUri().getPort() + "/federation/v1");
    socket = HTTP.newWebSocketBuilder().buildAsync(uri, this).join();
  }

  @Override
  public CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
    partial = partial.concat(ByteString.copyFrom(data));
    if (last) {
      received.add(Assertions.assertDoesNotThrow(() -> Frame.parseFrom(partial)));
      partial = ByteString.EMPTY;
    }
    from.request(1);
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    received.add(Frame.getDefaultInstance());
    return null;
  }

  @Override
  public void onError(WebSocket from, Throwable error) {
    received.add(Frame.getDefaultInstance());
  }

  /** Returns the next frame, or one of no kind once the link has closed. */
  Frame next() throws InterruptedException {
    return requireNonNull(received.poll(60, SECONDS), "the gateway neither answers nor closes");
  }

  Stranger send(Frame.Builder frame) {
    return send(frame.build().toByteArray(), /* last= */ true);
  }

  /** A write that fails shows as a closed link. */
  Stranger send(byte[] bytes, boolean last) {
    socket.sendBinary(ByteBuffer.wrap(bytes), last).exceptionally(failure -> socket).join();
    return this;
  }

  Frame hello() throws InterruptedException {
    send(
        Frame.newBuilder()
            .setHello(
                Hello.newBuilder()
                    .setVersion(1)
                    .setDialler(origin)
                    .setDialled(dialled)
                    .setNonce(nonce)));
    Frame answer = next();
    challenge = answer.getChallenge().getNonce();
    return answer;
  }

  Message lines(String role, String dialler, String target) {
    HexFormat hex = HexFormat.of();
    String text =
        "%s\n%s\n%s\n%s\n%s\n"
            .formatted(
                role,
                dialler,
                target,
                hex.formatHex(nonce.toByteArray()),
                hex.formatHex(challenge.toByteArray()));
    return Message.of(text.getBytes(UTF_8), "splicesig/link");
  }

  static SignedMessage sign(String origin, SigningKey key, Message message) {
    try (SignQueue queue = SimpleSigner.builder(origin, key).manual()) {
      var signed = queue.submit(message).toCompletableFuture();
      queue.close();
      return signed.join();
    }
  }

  Frame prove(byte[] signature) throws InterruptedException {
    Proof.Builder proof =
        Proof.newBuilder()
            .setSignature(ByteString.copyFrom(signature))
            .setKeys(Keys.newBuilder().setOrigin(origin));
    return send(Frame.newBuilder().setProof(proof)).next();
  }

  /** Does the whole handshake, and returns the gateway's last word. */
  Frame shake(SigningKey key) throws InterruptedException {
    Frame answer = hello();
    return answer.hasChallenge()
        ? prove(sign(origin, key, lines("dialler", origin, dialled)).signature())
        : answer;
  }

  Stranger open(SigningKey key) throws InterruptedException {
    Frame answer = shake(key);
    assertThat(answer.hasProof()).as("%s", answer).isTrue();
    return this;
  }

  Frame.Builder batch(Signed signed) {
    var bundle =
        org.splicesig.proto.v1.Bundle.newBuilder()
            .setOrigin(signed.origin())
            .setSignature(ByteString.copyFrom(signed.signature()));
    for (Message message : signed.messages()) {
      bundle.addMessages(
          Entry.newBuilder()
              .setConversation(message.context())
              .setData(ByteString.copyFrom(message.bytes().orElseThrow())));
    }
    return Frame.newBuilder()
        .setBatch(
            Batch.newBuilder().setId(ByteString.copyFromUtf8("id" + ++batches)).setBundle(bundle));
  }

  /** Sends one batch, and returns the answer. */
  Frame deliver(Signed signed) throws InterruptedException {
    return send(batch(signed)).next();
  }

  @Override
  public void close() {
    socket.abort();
  }
}
