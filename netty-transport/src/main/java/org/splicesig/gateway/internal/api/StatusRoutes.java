package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.HistoryStatus;
import org.splicesig.federation.model.NodeStatus;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.FaultLog;
import org.splicesig.gateway.internal.directory.LiveDirectory;
import org.splicesig.netty.internal.http.MemoryBudget;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;

/**
 * {@code GET /healthz}, which tells anybody whether, and {@code GET /v1/status}, which tells why.
 *
 * @param keyType the {@code key.type} of the key that signs now
 */
public record StatusRoutes(
    Config config,
    Node node,
    LiveDirectory files,
    Supplier<String> keyType,
    MemoryBudget memory,
    FaultLog warnings) {
  private static final byte[] HEALTHY = "{\"status\":\"ok\"}".getBytes(US_ASCII);

  /** Returns what is wrong with the directory's files or the store; nothing if all is well. */
  public List<String> diskFaults() {
    return Stream.concat(files.faults().stream(), node.health().store().stream()).toList();
  }

  Reply health() {
    if (node.health().key().isPresent()) {
      throw Problem.unavailable("the key is failing");
    }
    if (!diskFaults().isEmpty()) {
      throw Problem.unavailable(
          config.store().url().isPresent()
              ? "the database is away, full or failing, or a file is damaged"
              : "the disk is full or failing, or a file on it is damaged");
    }
    return Reply.of(200, Reply.JSON, HEALTHY);
  }

  Reply status() {
    NodeStatus counts = node.status();
    ObjectNode status = JsonNodeFactory.instance.objectNode();
    status.put("origin", config.origin()).put("mode", config.mode().toString());
    VerifyingKey key = node.keys().signing();
    describe(status.putObject("key"), node.health().key().stream().toList())
        .put("key_id", key.id().toString())
        .put("algorithm", key.algorithm())
        .put("type", keyType.get());
    ObjectNode disk = describe(status.putObject("disk"), diskFaults());
    if (counts.freeBytes() >= 0) {
      disk.put("free_bytes", counts.freeBytes());
    }
    ArrayNode peers = status.putArray("peers");
    List<KeyLineage> lineages = node.peers().list();
    lineages.forEach(peer -> describe(peer, peers.addObject()));
    status.put("forks", counts.forks());
    status
        .putObject("signing")
        .put("messages", counts.signed())
        .put("root_signatures", counts.rootSignatures())
        .put("failed_batches", counts.failedBatches())
        .put("waiting", counts.waiting());
    status
        .putObject("verifying")
        .put("valid", counts.valid())
        .put("not_valid", counts.notValid())
        .put("published", counts.published())
        .put("root_checks", counts.rootChecks());
    describeHistory(status.putObject("history").put("seals", counts.seals()));
    status.putObject("memory").put("used_bytes", memory.used()).put("limit_bytes", memory.limit());
    ArrayNode alarms = status.putArray("warnings");
    warnings.causes().forEach(alarms::add);
    if (counts.wasRestored()) {
      alarms.add(
          "the database has been restored to an earlier state: what was sent, read, revoked or removed since then is undone");
    }
    lineages.forEach(peer -> peer.alarms().forEach(alarms::add));
    return Reply.of(200, Reply.JSON, status.toString().getBytes(UTF_8));
  }

  private void describeHistory(ObjectNode json) {
    HistoryStatus history;
    try {
      history = node.history();
    } catch (FederationException e) {
      json.put("error", e.getMessage());
      return;
    }
    json.put("missing", history.missing())
        .put("branches", history.branches())
        .put("unstamped", history.unstamped());
    history.authorityError().ifPresent(error -> json.put("timestamp_error", error));
    ArrayNode troubles = json.putArray("troubles");
    for (HistoryStatus.Trouble each : history.troubles()) {
      troubles
          .addObject()
          .put("conversation", each.conversation())
          .put("origin", each.origin())
          .put("missing", each.missing())
          .put("branches", each.branches());
    }
  }

  private static ObjectNode describe(ObjectNode json, List<String> faults) {
    json.put("ok", faults.isEmpty());
    return faults.isEmpty() ? json : json.put("error", String.join("; ", faults));
  }

  private void describe(KeyLineage lineage, ObjectNode json) {
    Peer peer = lineage.peer();
    json.put("origin", peer.origin());
    if (peer.url() != null) {
      json.put("url", peer.url());
    }
    peer.prefixes().forEach(json.putArray("prefixes")::add);
    ArrayNode keys = json.putArray("keys");
    for (VerifyingKey key : lineage.keys()) {
      keys.addObject()
          .put("key_id", key.id().toString())
          .put("status", lineage.standing(key.id()).toString());
    }
    node.peers().status(peer.origin()).ifPresent(state -> describe(state, json));
  }

  private static void describe(PeerStatus state, ObjectNode json) {
    ObjectNode link =
        json.putObject("link").put("cut_off", state.cutOff()).put("gaps", state.gaps());
    describe(state.outgoing(), link.putObject("outgoing"));
    describe(state.incoming(), link.putObject("incoming"));
    state
        .backlog()
        .ifPresent(
            backlog ->
                json.putObject("backlog")
                    .put("outbox_messages", backlog.outboxMessages())
                    .put("outbox_bytes", backlog.outboxBytes())
                    .put("inbox_messages", backlog.inboxMessages())
                    .put("inbox_bytes", backlog.inboxBytes())
                    .put("set_aside", backlog.setAside()));
    ObjectNode rejections = json.putObject("rejections");
    describe(state.rejected(), rejections.putObject("here"));
    describe(state.refused(), rejections.putObject("there"));
  }

  private static void describe(PeerStatus.LinkState link, ObjectNode json) {
    json.put("up", link.up());
    if (!link.error().isEmpty()) {
      json.put("error", link.error());
    }
  }

  private static void describe(PeerStatus.Rejections rejections, ObjectNode json) {
    json.put("messages", rejections.messages());
    if (rejections.messages() > 0) {
      json.put("reason", rejections.reason());
    }
  }
}
