package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;

/** What the client refuses by itself. Its tests with a real gateway are in netty-transport. */
class ClientChecksTest {
  private static final Message SMALL = Message.of("hé".getBytes(UTF_8), "room-7");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<html>",
        "",
        "[",
        "{\"results\":[1",
        "{\"results\":[null]}",
        "{\"results\":[]}",
        "{\"results\":[{\"verdict\":\"valid\"}]}"
      })
  void takesNoOtherServersAnswerForAVerdict(String body) throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      GatewayClient client =
          GatewayClient.of(URI.create("http://127.0.0.1:" + server.getLocalPort()), "t");
      CompletionStage<Verification> result =
          client.verify(SignedMessage.of("a", SMALL, new byte[1]));
      try (Socket socket = server.accept()) {
        String reply = "HTTP/1.1 200 OK\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        socket.getOutputStream().write(reply.getBytes(UTF_8));
        assertThatThrownBy(result.toCompletableFuture()::join)
            .cause()
            .isInstanceOf(GatewayException.class)
            .hasMessageContaining("not a gateway's");
      }
    }
  }

  /** Over HTTP/1.0, which nginx speaks by default, a poll that is cut short looks whole. */
  @Test
  void takesALongPollsPaddingAloneForALostAnswerAndNoRefusal() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      URI uri = URI.create("http://127.0.0.1:" + server.getLocalPort());
      var result = GatewayClient.of(uri, "t").read("room", PageRequest.first());
      try (Socket socket = server.accept()) {
        socket
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n  ".getBytes(UTF_8));
        assertThatThrownBy(result.toCompletableFuture()::join)
            .cause()
            .isExactlyInstanceOf(IOException.class)
            .hasMessageContaining("cut short");
      }
    }
  }

  @Test
  void refusesWhatItCouldNotSendFaithfully() {
    URI uri = URI.create("http://127.0.0.1:1");
    assertThatThrownBy(() -> GatewayClient.of(uri, "top\r\nsecret"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> GatewayClient.of(URI.create("localhost:8470"), "t"))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Requests.sign(List.of(Outgoing.of(Message.of(new byte[0], "\ud800")))))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void givesUpOnAnAnswerThatStopsHalfway() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      URI uri = URI.create("http://127.0.0.1:" + server.getLocalPort());
      CompletionStage<TokenGrant> result =
          GatewayClient.of(uri, "t", HttpClient.newHttpClient(), Duration.ofSeconds(1)).self();
      try (Socket socket = server.accept()) {
        socket
            .getOutputStream()
            .write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{".getBytes(UTF_8));
        assertThatThrownBy(result.toCompletableFuture()::join)
            .hasCauseInstanceOf(HttpTimeoutException.class);
      }
    }
  }

  /** The body's one chunk is followed by silence, or by the connection's end. */
  @ParameterizedTest
  @CsvSource({
    "application/jsonl, false, did not end in time",
    "application/jsonl, true, cut short",
    "text/html, true, not a gateway's"
  })
  void takesNoPartOfAnArchiveAndNoOtherServersPageForOne(String type, boolean closes, String cause)
      throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      URI uri = URI.create("http://127.0.0.1:" + server.getLocalPort());
      Duration timeout = Duration.ofSeconds(closes ? 60 : 1);
      CompletionStage<Void> result =
          GatewayClient.of(uri, "t", HttpClient.newHttpClient(), timeout)
              .archive("room-7", Duration.ofSeconds(60), null, OutputStream.nullOutputStream());
      try (Socket socket = server.accept()) {
        String reply =
            "HTTP/1.1 200 OK\r\nContent-Type: %s\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n%s"
                .formatted(type, type.equals("text/html") ? "0\r\n\r\n" : "");
        socket.getOutputStream().write(reply.getBytes(UTF_8));
        if (closes) {
          socket.shutdownOutput();
        }
        Throwable failure = catchThrowable(result.toCompletableFuture()::join).getCause();
        // The JDK may see the early end before it has handed the body over.
        assertThat(failure).isInstanceOf(IOException.class);
        assertThat(failure.getMessage()).containsAnyOf(cause, "chunked transfer");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {                   | <html>
          'next'              | 'last'
          'room-7'            | 'other'
          'text'              | 'digest'
          'root':0            | 'root':1
          'root':0            | 'root':0.5
          'root':0            | 'root':0,'revoked':'yes'
          2026-01-01          | yesterday
          'proof':'           | 'proof':'AAAA
          'cursor'            | 'place'
          """)
  void takesNoOtherServersAnswerForAPage(String right, String wrong) {
    SignedMessage signed = sign(SMALL);
    SignatureParts parts = SignatureParts.of(signed);
    byte[] root = new byte[parts.rootSignature().remaining()];
    parts.rootSignature().get(root);
    String page =
        """
        {'next':'1','roots':['%s'],'bundles':[{'origin':'a','context':'room-7','root':0,'proof':'%s',
        'received_at':'2026-01-01T00:00:00Z','messages':[{'text':'hé','cursor':'1'}]}]}
        """
            .formatted(base64(root), base64(parts.proof()));

    assertThat(read(page).items()).extracting(Published::id).containsExactly(signed.id());
    assertThatIllegalArgumentException().isThrownBy(() -> read(page.replace(right, wrong)));
  }

  private static SignedMessage sign(Message message) {
    try (SignQueue queue =
        SimpleSigner.builder("a", SigningKey.generate(Algorithm.ED25519)).start()) {
      return queue.submit(message).toCompletableFuture().join();
    }
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static Page<Published> read(String page) {
    return Replies.messages(
        "room-7"::equals, JsonValue.parse(page.replace('\'', '"').getBytes(UTF_8)));
  }
}
