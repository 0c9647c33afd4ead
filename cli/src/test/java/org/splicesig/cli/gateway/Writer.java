package org.splicesig.cli.gateway;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** A client that sends one request at a time, and repeats it, ids and all, until it is answered. */
final class Writer {
  /** A request, and the leaves that its reply gave. Sealing may change their signatures. */
  record Sent(List<Label> labels, int leavesHash) {}

  private final Station station;
  private final String to;
  private final int number;
  private final int bytes;
  private final List<Sent> sent = new CopyOnWriteArrayList<>();
  private int next;

  Writer(Station station, String to, int number, int bytes) {
    this.station = station;
    this.to = to;
    this.number = number;
    this.bytes = bytes;
  }

  void send(int messages) throws Exception {
    sent.add(
        send(IntStream.range(0, messages).mapToObj(i -> new Label(number, next + i)).toList()));
    next += messages;
  }

  Sent send(List<Label> labels) throws Exception {
    String body =
        labels.stream()
            .map(
                label ->
                    "{\"conversation\":\"%s\",\"to\":[\"%s\"],\"id\":\"%s\",\"text\":\"%s\"}"
                        .formatted(Label.CONVERSATION, to, label, label.text(bytes)))
            .collect(joining(",", "{\"messages\":[", "]}"));
    Optional<JsonNode> reply = station.call("/v1/messages", body);
    for (; reply.isEmpty(); reply = station.call("/v1/messages", body)) {
      Thread.sleep(20);
    }
    assertThat(reply.get().findValuesAsText("text").stream().map(Label::of).toList())
        .isEqualTo(labels);
    return new Sent(labels, reply.get().findValuesAsText("leaf").hashCode());
  }

  List<Sent> sent() {
    return List.copyOf(sent);
  }

  List<Label> acknowledged() {
    return sent.stream().flatMap(request -> request.labels().stream()).toList();
  }
}
