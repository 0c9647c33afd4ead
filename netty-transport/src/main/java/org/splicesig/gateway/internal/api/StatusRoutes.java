package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.List;
import org.splicesig.VerifyQueue;
import org.splicesig.VerifyStats;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.Lineage;
import org.splicesig.gateway.internal.http.Memory;
import org.splicesig.gateway.internal.http.Problem;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.gateway.internal.server.Contents;
import org.splicesig.gateway.internal.server.Faults;
import org.splicesig.gateway.internal.server.Federation;
import org.splicesig.gateway.internal.server.Signer;

/**
 * {@code GET /healthz}, which tells anybody whether, and {@code GET /v1/status}, which tells why.
 */
record StatusRoutes(
    Config config,
    Contents contents,
    Signer signer,
    VerifyQueue verifier,
    Memory memory,
    Faults warnings,
    Federation federation) {
  private static final byte[] HEALTHY = "{\"status\":\"ok\"}".getBytes(US_ASCII);

  Reply health() {
    if (signer.status().failure().isPresent()) {
      throw Problem.unavailable("the key is failing");
    }
    if (!federation.diskFaults().isEmpty()) {
      throw Problem.unavailable("the disk is full or failing, or a file on it is damaged");
    }
    return Reply.of(200, Reply.JSON, HEALTHY);
  }

  Reply status() {
    ObjectNode status = JsonNodeFactory.instance.objectNode();
    status.put("origin", config.origin()).put("mode", config.mode().toString());
    describeKey(status.putObject("key"));
    describeDisk(status.putObject("disk"));
    ArrayNode peers = status.putArray("peers");
    Collection<Lineage> lineages = contents.roster().lineages();
    lineages.forEach(peer -> PeerStatus.describe(federation.services, peer, peers.addObject()));
    VerifyStats verified = verifier.stats();
    VerifyStats received = federation.publisher.stats();
    status.put("forks", verified.forks() + received.forks());
    status
        .putObject("signing")
        .put("messages", signer.signed())
        .put("root_signatures", signer.rootSignatures())
        .put("failed_batches", signer.failedBatches())
        .put("waiting", signer.waiting());
    status
        .putObject("verifying")
        .put("valid", verified.valid())
        .put("not_valid", verified.notValid())
        .put("published", federation.publisher.published())
        .put("root_checks", verified.rootChecks() + received.rootChecks());
    status.putObject("memory").put("used_bytes", memory.used()).put("limit_bytes", memory.limit());
    ArrayNode alarms = status.putArray("warnings");
    warnings.causes().forEach(alarms::add);
    lineages.forEach(peer -> peer.alarms().forEach(alarms::add));
    return Reply.of(200, Reply.JSON, status.toString().getBytes(UTF_8));
  }

  private void describeKey(ObjectNode json) {
    Signer.Status key = signer.status();
    json.put("ok", key.failure().isEmpty())
        .put("key_id", key.key().id().toString())
        .put("algorithm", key.key().algorithm())
        .put("type", key.type());
    key.failure().ifPresent(cause -> json.put("error", cause));
  }

  private void describeDisk(ObjectNode json) {
    List<String> causes = federation.diskFaults();
    json.put("ok", causes.isEmpty()).put("free_bytes", contents.freeBytes());
    if (!causes.isEmpty()) {
      json.put("error", String.join("; ", causes));
    }
  }
}
