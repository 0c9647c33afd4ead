package org.splicesig.cli.kafka;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.Converters;
import org.splicesig.kafka.KafkaSettings;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of both workers. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class WorkerOptions {
  private static final String LOOPBACK = "127.0.0.1";

  @Option(
      names = "--bootstrap",
      required = true,
      paramLabel = "HOST:PORT",
      description = "A broker, or several with commas between.")
  private String bootstrap;

  @Option(names = "--from", required = true, paramLabel = "TOPIC", description = "The input.")
  String from;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "TOPIC",
      description = "The output, with at least as many partitions as the input.")
  String to;

  @Option(
      names = "--group",
      paramLabel = "NAME",
      description = "The consumer group. Default: one named after the command and both topics.")
  private @Nullable String group;

  @Option(
      names = "--properties",
      paramLabel = "FILE",
      description = "Kafka's own client settings, such as those for TLS and SASL.")
  private @Nullable Path properties;

  @Option(
      names = "--buffer",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description =
          "Pause reading when uncommitted records take this much memory. Default: an eighth of"
              + " the heap, at most 64MiB.")
  long bufferBytes = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      converter = Address.class,
      description = "Where to serve /metrics and /healthz. Default: a free port of 127.0.0.1.")
  HostAndPort metrics = HostAndPort.fromParts(LOOPBACK, 0);

  KafkaSettings settings() throws IOException {
    KafkaSettings settings = KafkaSettings.of(bootstrap);
    if (group != null) {
      settings = settings.with("group.id", group);
    }
    if (properties != null) {
      settings = settings.withFile(properties);
      // The file is the operator's own, as JAVA_OPTS is.
      settings.allowOAuthSources();
    }
    return settings;
  }

  /** A port, which is on loopback unless a host is named. */
  static final class Address implements ITypeConverter<HostAndPort> {
    @Override
    public HostAndPort convert(String value) {
      try {
        HostAndPort address =
            HostAndPort.fromString(value.replaceFirst("^:?([0-9]+)$", LOOPBACK + ":$1"));
        if (address.hasPort()) {
          return address;
        }
      } catch (IllegalArgumentException e) {
        // The message below serves for both.
      }
      throw new TypeConversionException("'" + value + "' is not a port, or HOST:PORT");
    }
  }
}
