package org.splicesig.spring.internal;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignQueue;
import org.splicesig.VerifyQueue;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Health;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.context.ApplicationEventPublisher;

/**
 * Knows the health of the node and the queues, in terms that suit every version of Boot. When an
 * {@link Error} ends one, only a restart helps, so it marks the application as broken.
 */
public final class HealthWatch {
  private static final String UP = "up";

  /** The state of each part. It gives no cause, which may quote what a signing command printed. */
  record Report(Map<String, String> parts) {
    String status() {
      return parts.values().stream().allMatch(UP::equals) ? "UP" : "DOWN";
    }
  }

  private final @Nullable Node node;
  private final @Nullable SignQueue signer;
  private final @Nullable VerifyQueue verifier;
  private final Set<String> ended = ConcurrentHashMap.newKeySet();

  /** Watches the parts that the application has. */
  public HealthWatch(
      @Nullable Node node,
      @Nullable SignQueue signer,
      @Nullable VerifyQueue verifier,
      ApplicationEventPublisher events) {
    this.node = node;
    this.signer = signer;
    this.verifier = verifier;
    if (node != null) {
      watch("node", node.terminated(), events);
    }
    if (signer != null) {
      watch("signer", signer.terminated(), events);
    }
    if (verifier != null) {
      watch("verifier", verifier.terminated(), events);
    }
  }

  private void watch(String part, CompletionStage<Void> end, ApplicationEventPublisher events) {
    end.whenComplete(
        (unused, error) -> {
          ended.add(part);
          if (error != null) {
            AvailabilityChangeEvent.publish(events, error, LivenessState.BROKEN);
          }
        });
  }

  Report report() {
    Map<String, String> parts = new TreeMap<>();
    if (node != null) {
      Health health = node.health();
      parts.put("node", UP);
      parts.put("key", state(health.key().isPresent()));
      parts.put("store", state(health.store().isPresent()));
    }
    if (signer != null) {
      parts.put("signer", state(signer.stats().keyFailing()));
    }
    if (verifier != null) {
      parts.put("verifier", UP);
    }
    ended.forEach(part -> parts.put(part, "ended"));
    return new Report(parts);
  }

  private static String state(boolean isFailing) {
    return isFailing ? "failing" : UP;
  }
}
