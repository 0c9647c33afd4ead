package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;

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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<html>",
        "{'messages':[]}",
        "{'next':'1','messages':[{'origin':'a','context':'other','text':'','signature':''}]}",
        "{'next':'1','messages':[{'origin':'a','digest':'','signature':''}]}",
        "{'next':'1','messages':[{'origin':'a','text':'','signature':'','revoked':'yes'}]}"
      })
  void takesNoOtherServersAnswerForAPage(String body) {
    byte[] json = body.replace('\'', '"').getBytes(UTF_8);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Replies.messages("", JsonValue.parse(json)));
  }
}
