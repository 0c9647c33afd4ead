package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Map;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/** A reply, as it came off the socket. */
public record Answer(int status, Map<String, String> headers, String body) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public JsonNode json() throws IOException {
    return JSON.readTree(body);
  }

  public SignedMessage signed(int index, Message message) throws IOException {
    assertThat(status).as(() -> body).isEqualTo(200);
    JsonNode json = json();
    return SignedMessage.of(
        json.get("origin").asText(), message, json.get("signatures").get(index).binaryValue());
  }

  public void assertProblem(int expected, String cause) throws IOException {
    assertThat(status).as(() -> body).isEqualTo(expected);
    assertThat(headers).containsEntry("content-type", "application/problem+json");
    assertThat(headers.containsKey("retry-after")).isEqualTo(expected == 503);
    assertThat(json().get("status").intValue()).isEqualTo(expected);
    assertThat(json().get("detail").asText()).contains(cause);
  }
}
