package org.splicesig.federation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.SignedMessage;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class RelayedHistoryTest extends WithSeals {
  @Test
  void whatCameBeforeANodeWasARelayIsNotItsMembersToAskFor() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node hub = relayFor(a, b);
    get(room(hub).change(MemberChange.NONE.relaying(false)));
    tell(a, "for the hub alone");
    read(hub, 1);
    get(room(hub).change(MemberChange.NONE.relaying(true)));
    tell(a, "for all");
    read(b, 1);

    assertThat(audit(b, a)).isEqualTo("sealed a:2-1+0/0");
    assertThat(b.history().troubles()).isEmpty();
    assertState(b, "for all");
  }

  @Test
  void sealsAndErasuresFollowTheirMessagesAfterTheRelayingHasEnded() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node hub = relayFor(a, b);
    tell(a, "kept");
    SignedMessage regretted = tell(a, "regretted");
    read(b, 2);
    get(room(hub).change(MemberChange.NONE.relaying(false)));

    get(a.seal());
    get(room(a).erase(regretted.id()));

    assertState(b, "kept");
  }

  @Test
  void aLateJoinerIsShownTheErasureOfWhatItLacks() throws Exception {
    Node a = start("a");
    Node hub = relayFor(a);
    tell(a, "before");
    SignedMessage regretted = tell(a, "regretted");
    get(a.seal());
    get(room(a).erase(regretted.id()));
    assertState(hub, "before");
    Node late = start("late");
    join(hub, late);
    pin(late, a);

    get(room(hub).invite("late", History.ALL));

    assertState(late, "before");
    eventually(() -> late.history().troubles().isEmpty());
    assertThat(audit(late, a)).isEqualTo("sealed a:2-1+0/0");
  }

  @Test
  void anOriginThatIsOverItsQuotaCanStillErase() throws Exception {
    Node a = start("a");
    Node b = start(builder("b").peerBytes(20_000));
    relayFor(a, b);
    SignedMessage large = tell(a, "x".repeat(30_000));
    read(b, 1);

    get(room(a).erase(large.id()));

    assertState(b);
  }
}
