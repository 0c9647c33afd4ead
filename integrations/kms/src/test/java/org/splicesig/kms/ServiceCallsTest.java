package org.splicesig.kms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.splicesig.kms.ServiceFault.Remedy;

/** On a virtual clock, which starts just short of overflowing. */
class ServiceCallsTest {
  private static final long START = Long.MAX_VALUE - 1_000_000;

  private final Queue<ServiceFault> faults = new ArrayDeque<>();
  private final List<Long> requestMillis = new ArrayList<>();
  private long now = START;
  private long requestNanos;
  private double random = 1;

  private ServiceCalls calls(double perSecond) {
    return new ServiceCalls(perSecond, () -> now, nanos -> now += nanos, () -> random);
  }

  private String request() throws ServiceFault {
    requestMillis.add((now - START) / 1_000_000);
    now += requestNanos;
    if (!faults.isEmpty()) {
      throw faults.remove();
    }
    return "signed";
  }

  private void fail(int times, Remedy remedy) {
    faults.addAll(Collections.nCopies(times, new ServiceFault(remedy, "the cause")));
  }

  @Test
  void retriesCountTowardsTheQuota() throws Exception {
    ServiceCalls calls = calls(2);
    calls.call(this::request);
    fail(1, Remedy.WAIT);
    fail(1, Remedy.NEW_CREDENTIAL);
    calls.call(this::request);
    now += 10_000_000_000L;
    calls.call(this::request);
    calls.call(this::request);

    assertThat(requestMillis).containsExactly(0L, 500L, 1000L, 1500L, 11_500L, 12_000L);
  }

  @Test
  void thePausesDoubleAcrossCallsAndStartAgainAfterASuccess() throws Exception {
    ServiceCalls calls = calls(Double.POSITIVE_INFINITY);
    fail(6, Remedy.WAIT);
    assertThatThrownBy(() -> calls.call(this::request)).hasMessage("the cause");
    assertThat(requestMillis).containsExactly(0L, 100L, 300L, 700L, 1500L);

    assertThatThrownBy(() -> calls.call(this::request)).hasMessage("the cause");
    calls.call(this::request);
    fail(1, Remedy.WAIT);
    calls.call(this::request);
    assertThat(requestMillis).endsWith(1500L, 3100L, 5100L, 5100L, 5200L);
  }

  @Test
  void aPauseIsAtLeastHalfItsLength() throws Exception {
    random = 0;
    fail(2, Remedy.WAIT);
    calls(Double.POSITIVE_INFINITY).call(this::request);

    assertThat(requestMillis).containsExactly(0L, 50L, 150L);
  }

  @Test
  void aLongRetryAfterFailsCallsAtOnceForUpToAMinute() throws Exception {
    ServiceCalls calls = calls(Double.POSITIVE_INFINITY);
    faults.add(new ServiceFault(Remedy.WAIT, "throttled", Duration.ofDays(1), null));
    assertThatThrownBy(() -> calls.call(this::request)).hasMessage("throttled");
    assertThatThrownBy(() -> calls.call(this::request)).hasMessage("throttled");
    assertThat(now).isEqualTo(START);

    now += 58_000_000_000L;
    calls.call(this::request);
    assertThat(requestMillis).containsExactly(0L, 60_000L);
  }

  @Test
  void aCredentialIsRenewedOnceInACallAndARefusalIsNotRepeated() throws Exception {
    ServiceCalls calls = calls(Double.POSITIVE_INFINITY);
    fail(2, Remedy.NEW_CREDENTIAL);
    fail(1, Remedy.NONE);
    assertThatThrownBy(() -> calls.call(this::request)).hasMessage("the cause");
    assertThatThrownBy(() -> calls.call(this::request)).hasMessage("the cause");
    calls.call(this::request);

    assertThat(requestMillis).containsExactly(0L, 0L, 100L, 300L);
  }

  @Test
  void aSilentServiceIsAskedTwice() {
    requestNanos = ServiceCalls.REQUEST_TIMEOUT.toNanos();
    fail(9, Remedy.WAIT);

    assertThatThrownBy(() -> calls(1000).call(this::request)).hasMessage("the cause");
    assertThat(requestMillis).hasSize(2);
  }
}
