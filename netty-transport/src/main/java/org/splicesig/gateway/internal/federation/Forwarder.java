package org.splicesig.gateway.internal.federation;

import com.google.common.collect.Maps;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.internal.directory.Lineage;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.protocol.Bundles;
import org.splicesig.gateway.internal.store.Cursor;
import org.splicesig.gateway.internal.store.StoreException;
import org.splicesig.gateway.internal.store.Tables;

/** Queues messages that are already valid, with their evidence. Its methods block. */
public final class Forwarder {
  /** How many messages of a history one request forwards, give or take a page. */
  public static final int MAX_HISTORY = 100_000;

  private static final int PAGE = 4096;

  /** The leaves of one merged bundle, whose proof then fits a frame however deep its tree. */
  private static final int MAX_MERGED = 256;

  /** So many messages in a row with one verdict. */
  public record Stretch(String verdict, int messages) {}

  /** How far a history has been forwarded, and whether that is short of its end. */
  public record History(List<Stretch> results, Cursor next, boolean more) {}

  private final Services services;
  private final Reading reading;
  private final Consumer<String> onQueued;

  public Forwarder(Services services, Reading reading, Consumer<String> onQueued) {
    this.services = services;
    this.reading = reading;
    this.onQueued = onQueued;
  }

  /** Queues all or none. Neighbours under one checkpoint travel as one bundle. */
  public void forward(List<SignedMessage> evidence, List<String> to) {
    List<Bundle> frames = new ArrayList<>();
    for (Bundle merged : Bundle.merge(evidence, MAX_MERGED)) {
      frames.addAll(Bundles.forFrames(Cutter.ofWellFormed(merged), 0));
    }
    queue(frames, to);
  }

  /** Queues a conversation, a page in each transaction. It throws only if it has queued nothing. */
  public History history(String conversation, Optional<Cursor> after, List<String> to) {
    List<Stretch> results = new ArrayList<>();
    Optional<Cursor> done = after;
    for (int count = 0; count < MAX_HISTORY; ) {
      try {
        Excerpt page = reading.page(conversation, done, PAGE);
        if (page.isEmpty()) {
          return new History(results, page.start(), page.isBehind());
        }
        List<Stretch> stretches = new ArrayList<>();
        List<Bundle> frames = new ArrayList<>();
        Cursor last = page.start();
        for (Excerpt.Part part : page.parts()) {
          String verdict = verdict(part.key());
          if (verdict.equals("valid")) {
            frames.addAll(Bundles.forFrames(part.run(), part.from()));
          }
          stretches.add(new Stretch(verdict, part.run().messages().size() - part.from()));
          count += stretches.get(stretches.size() - 1).messages();
          last = part.last();
        }
        queue(frames, to);
        results.addAll(stretches);
        done = Optional.of(last);
      } catch (Problem | StoreException e) {
        if (results.isEmpty()) {
          throw e;
        }
        break;
      }
    }
    return new History(results, done.orElseThrow(), /* more= */ true);
  }

  /** The evidence was checked when it was published, so only its key can have changed. */
  private static String verdict(Lineage.Standing key) {
    return switch (key) {
      case TRUSTED, RETIRED -> "valid";
      case REVOKED -> "revoked";
      case DROPPED, UNKNOWN -> "unknown-key";
    };
  }

  private void queue(List<Bundle> frames, List<String> to) {
    if (frames.isEmpty()) {
      return;
    }
    services.requireDisk();
    long bytes =
        frames.stream()
            .mapToLong(
                frame ->
                    frame.signatureLength()
                        + frame.messages().stream().mapToLong(Bundles::weight).sum())
            .sum();
    Optional<Problem> full;
    try {
      full =
          services.database.write(tables -> write(tables, frames, Maps.toMap(to, peer -> bytes)));
    } finally {
      to.forEach(onQueued);
    }
    if (full.isPresent()) {
      throw full.get();
    }
  }

  private Optional<Problem> write(Tables tables, List<Bundle> frames, Map<String, Long> bytes)
      throws SQLException {
    var quotas = new Quotas(tables.outbox, services.settings.outboxBytes());
    Optional<Problem> full = quotas.charge(bytes);
    if (full.isEmpty()) {
      for (String peer : bytes.keySet()) {
        for (Bundle frame : frames) {
          tables.outbox.append(peer, frame, null);
        }
      }
      quotas.settle();
    }
    return full;
  }
}
