package org.splicesig.cli.main;

import java.util.Map;

/** The command's defaults for libraries that read system properties. JAVA_OPTS overrides them. */
final class LibraryDefaults {
  private static final String LOG = "org.slf4j.simpleLogger.";

  private LibraryDefaults() {}

  static void configure() {
    Map.of(
            LOG + "showDateTime",
            "true",
            LOG + "dateTimeFormat",
            "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            LOG + "showThreadName",
            "false",
            LOG + "showLogName",
            "false",
            // Kafka's clients log their settings and each retry; a worker says what matters.
            LOG + "log.org.apache.kafka",
            "off",
            // So does the pool of connections to a database, and the store says what matters.
            LOG + "log.com.zaxxer.hikari",
            "off",
            // Below this level the AWS SDK logs requests, with their session tokens.
            LOG + "log.software.amazon.awssdk",
            "warn",
            // Netty names its channels after a hardware address, and warns where it finds none.
            "io.netty.machineId",
            "00:00:00:00:00:00")
        .forEach(System.getProperties()::putIfAbsent);
  }
}
