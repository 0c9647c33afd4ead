package org.splicesig.federation.internal.send;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.splicesig.Message;
import org.splicesig.federation.model.Draft;

class SendTurnsTest {
  private final SendTurns turns = new SendTurns(1000, 1 << 20);

  private SendTurns.Request add(String client, int messages) {
    List<Draft> drafts = Collections.nCopies(messages, Draft.of(Message.of(new byte[0], "r")));
    var request = new SendTurns.Request(client, drafts, 0, new CompletableFuture<>());
    turns.add(request);
    return request;
  }

  @Test
  void aQuietClientGoesAheadOfABacklogWhichKeepsItsOrder() {
    List<SendTurns.Request> flood =
        Stream.of(200, 300, 1, 200).map(size -> add("flood", size)).toList();
    assertThat(turns.take(1, null)).containsExactly(flood.get(0));

    SendTurns.Request quiet = add("quiet", 1);

    assertThat(turns.take(128 * SendTurns.MESSAGE_COST, null)).containsExactly(quiet);
    assertThat(turns.take(Long.MAX_VALUE, null)).isEqualTo(flood.subList(1, 4));
  }

  @Test
  void aRestingClientIsPassedOverUnlessItIsAloneAndKeepsItsOrder() {
    List<SendTurns.Request> flood = Stream.of(1, 2, 3).map(size -> add("flood", size)).toList();
    SendTurns.Request other = add("other", 100);
    assertThat(turns.take(Long.MAX_VALUE, "flood")).containsExactly(other);
    assertThat(turns.take(Long.MAX_VALUE, "flood")).isEqualTo(flood);
  }

  @Test
  void aFloodLeavesRoomForOthersAndAllTogetherAreBounded() {
    add("flood", 1000);
    assertThat(turns.hasRoomFor("flood")).isFalse();

    int others = 0;
    while (turns.hasRoomFor("other " + others)) {
      add("other " + others++, 10);
    }

    assertThat(others).isEqualTo(100);
  }
}
