package org.splicesig.kafka;

/**
 * Which unbound records a verifier takes. A record is unbound if its signature covers its value but
 * not its key, so whoever can write to the topic can repeat it under any other key.
 */
public enum UnboundRecords {
  /** None, so the key of every valid record is authentic. */
  NONE,

  /** All but a tombstone with a key, which could be repeated to delete any key. The default. */
  VALUES,

  /** All. Use it only while you control who writes to the topic. */
  ALL
}
