package org.splicesig.federation.internal.link.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;
import org.splicesig.federation.internal.wire.Resumption;

class SendWindowTest {
  private static final ByteString ID = ByteString.copyFromUtf8("id");

  private static final class OneBatch implements PeerOutbox {
    final List<RefusedRuns> recorded = new ArrayList<>();

    @Override
    public boolean recognises(ByteString lastId) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Reply answer(Frame.Want want) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Resumption resume(Frame.Proof proof) {
      return new Resumption(OutboxPlace.START, /* gap= */ false);
    }

    @Override
    public List<String> forwarded() {
      return List.of();
    }

    @Override
    public Page after(OutboxPlace place, boolean singly) {
      var end = OutboxPlace.after(9);
      return new Page(
          List.of(
              new Batch(
                  new Frame.Batch(ID, ByteString.EMPTY, List.of()),
                  end,
                  Set.of("a"),
                  9,
                  new Runs(1, 9))),
          end);
    }

    @Override
    public void acknowledge(OutboxPlace place, ByteString lastId, List<RefusedRuns> refusals) {
      recorded.addAll(refusals);
    }

    @Override
    public void refused(long messages, String reason) {}
  }

  /** Each that is recorded rewrites the receipts of a whole batch, while other writes wait. */
  @Test
  void aRefusalThatIsRepeatedIsRecordedOnce() throws Exception {
    var outbox = new OneBatch();
    var window = new SendWindow(outbox, OutboxPlace.START);
    window.take();
    List<Frame.Refusal> refusals = new ArrayList<>();
    refusals.addAll(Collections.nCopies(100, new Frame.Refusal(ID, "no", List.of("r", "s", "r"))));
    refusals.addAll(Collections.nCopies(100, new Frame.Refusal(ID, "no", List.of())));

    window.answer(new Frame.Ack(ID, 9, "no", refusals));
    window.record();

    assertThat(outbox.recorded)
        .map(RefusedRuns::conversations)
        .containsExactly(List.of("r", "s"), List.of());
  }
}
