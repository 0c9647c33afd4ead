package org.splicesig.kafka.internal;

import com.google.common.primitives.Longs;
import java.time.Duration;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.TopicConfig;

/**
 * How long a topic keeps a record. Kafka counts that from the record's timestamp and not from when
 * it was written, so a copy of an old record could be deleted before anyone reads it.
 */
record TopicRetention(long millis) {
  /** For a topic whose settings the worker cannot read. */
  static final TopicRetention ASSUMED = new TopicRetention(Duration.ofHours(1).toMillis());

  private static final TopicRetention FOR_EVER = new TopicRetention(Long.MAX_VALUE);

  static TopicRetention of(Config topic) {
    String policy = value(topic, TopicConfig.CLEANUP_POLICY_CONFIG, "delete");
    if (!policy.contains(TopicConfig.CLEANUP_POLICY_DELETE)) {
      return FOR_EVER;
    }
    Long millis = Longs.tryParse(value(topic, TopicConfig.RETENTION_MS_CONFIG, ""));
    if (millis == null) {
      return ASSUMED;
    }
    return millis < 0 ? FOR_EVER : new TopicRetention(millis);
  }

  private static String value(Config topic, String name, String otherwise) {
    ConfigEntry entry = topic.get(name);
    return entry == null || entry.value() == null ? otherwise : entry.value();
  }

  /** Returns the oldest timestamp that leaves a record at least half of this time. */
  long oldestTimestamp(long epochMillis) {
    return epochMillis - millis / 2;
  }
}
