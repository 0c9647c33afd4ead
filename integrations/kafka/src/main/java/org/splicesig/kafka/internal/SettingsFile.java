package org.splicesig.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a properties file, and quotes nothing from it that could be a secret. */
public final class SettingsFile {
  private static final Logger LOG = LoggerFactory.getLogger(SettingsFile.class);
  private static final int MAX_BYTES = 1 << 20;

  /** Any other "name" may be a piece of a password or key whose line was broken. */
  private static final Pattern QUOTABLE = Pattern.compile("[a-z][a-z0-9]*+(\\.[a-z][a-z0-9]*+)++");

  private SettingsFile() {}

  public static Map<String, String> read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + ": is a directory");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    String text = CharMatcher.is('\uFEFF').trimLeadingFrom(new String(bytes, UTF_8));
    if (bytes.length > MAX_BYTES || !Utf8.isWellFormed(bytes) || text.contains("\0")) {
      throw new IOException(file + ": must be UTF-8 text of at most 1 MiB");
    }
    Map<String, String> settings;
    try {
      settings = parse(text);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
    settings.forEach(
        (name, value) -> {
          if (!SettingRules.isKnown(name)) {
            LOG.warn(
                "{}: Kafka has no setting {}; unless a plug-in reads it, it has no effect",
                file,
                describe(name, value));
          }
        });
    return settings;
  }

  private static Map<String, String> parse(String text) throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    // Left to itself, Properties would keep the last of two values in silence.
    new Properties() {
      @Override
      public synchronized Object put(Object key, Object given) {
        String name = SettingRules.spelling((String) key);
        String value = SettingRules.value(name, (String) given);
        String earlier = settings.put(name, value);
        if (earlier != null && !earlier.equals(value)) {
          throw new IllegalArgumentException(
              "there are two values for the setting " + describe(name, value));
        }
        return given;
      }
    }.load(new StringReader(text));
    return settings;
  }

  private static String describe(String name, String value) {
    return !value.isEmpty() && QUOTABLE.matcher(name).matches()
        ? name
        : "that one line names (not shown, in case it is part of a secret)";
  }
}
