package org.splicesig.kafka.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;

/** Makes one worker's Kafka clients. */
public final class Clients {
  private static final String RESET = "auto.offset.reset";
  private static final ImmutableMap<String, String> DEFAULTS =
      ImmutableMap.<String, String>builder()
          // A dead worker's open transaction holds up the output's readers for this long.
          .put("transaction.timeout.ms", "10000")
          // No call may keep the worker from polling for long.
          .put("max.block.ms", "10000")
          // A partition that is resumed waits for the fetch that is already out.
          .put("fetch.max.wait.ms", "50")
          .put("fetch.max.bytes", String.valueOf(16 << 20))
          // The topics' own limits say how large a record may be.
          .put("max.request.size", String.valueOf(32 << 20))
          .put("batch.size", String.valueOf(256 << 10))
          // Neighbours share a root signature and most of their proofs.
          .put("compression.type", "lz4")
          .buildOrThrow();

  private final Map<String, Object> settings = new HashMap<>(DEFAULTS);
  private final String transactionalId;
  private final boolean startsNewPartitions;

  /** Takes settings that {@link SettingRules} has passed. */
  public Clients(Map<String, String> given, String defaultGroup) {
    settings.putAll(SettingRules.required());
    settings.put("group.id", defaultGroup);
    settings.putAll(given);
    // Positions does the resetting, and only for a partition that the group has never read.
    startsNewPartitions = !Ascii.equalsIgnoreCase(given.getOrDefault(RESET, "earliest"), "none");
    settings.put(RESET, "none");
    // A static member keeps its id, so its restart aborts at once what it left open.
    String member = given.getOrDefault("group.instance.id", UUID.randomUUID().toString());
    transactionalId = group() + ":" + member;
  }

  String brokers() {
    return requireNonNull(settings.get(SettingRules.BOOTSTRAP)).toString();
  }

  String group() {
    return requireNonNull(settings.get("group.id")).toString();
  }

  /** Returns whether a partition without a committed offset is read from its first record. */
  boolean startsNewPartitions() {
    return startsNewPartitions;
  }

  boolean isSet(String name) {
    return settings.containsKey(name);
  }

  Admin admin() {
    return Admin.create(settings);
  }

  Consumer<byte[], byte[]> consumer() {
    return new KafkaConsumer<>(settings);
  }

  Producer<byte[], byte[]> producer() {
    Map<String, Object> transactional = new HashMap<>(settings);
    transactional.put("transactional.id", transactionalId);
    return new KafkaProducer<>(transactional);
  }
}
