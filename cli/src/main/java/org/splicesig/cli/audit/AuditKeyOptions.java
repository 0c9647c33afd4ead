package org.splicesig.cli.audit;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.PublicKeyFile;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.KeyArgument;
import org.splicesig.history.Audit;
import org.splicesig.history.TimestampAuthorities;
import picocli.CommandLine.Option;

/** The options that say whom an audit trusts. */
final class AuditKeyOptions {
  /** A key as the report lists it. */
  record GivenKey(String origin, VerifyingKey key, Optional<Instant> onlyBefore) {}

  record Trust(Audit audit, List<GivenKey> keys) {}

  @Option(
      names = "--key",
      required = true,
      paramLabel = "ORIGIN=FILE",
      description =
          "A public key, or a key document whose current key is meant. Give one for each origin,"
              + " and for the exporter.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--tsa",
      paramLabel = "FILE",
      description = "The certificates of the timestamp authorities to trust, or of their issuers.")
  private @Nullable Path tsa;

  @Option(
      names = "--trust-before",
      paramLabel = "KEYID=TIME",
      description =
          "Trust this one of the keys only for seals with a timestamp before TIME, such as"
              + " 2026-01-31T09:30:00Z, even if it is revoked; may be repeated.")
  private List<String> deadlines = new ArrayList<>();

  /**
   * Takes each ORIGIN=FILE and KEYID=TIME that has no option of its own, and returns the other
   * operands.
   */
  List<String> takeFrom(List<String> operands) {
    List<String> rest = new ArrayList<>();
    for (String operand : operands) {
      if (!KeyArgument.standsForKey(operand)) {
        rest.add(operand);
      } else if (!deadlines.isEmpty() && operand.matches("\\p{XDigit}{16}=\\d{4}-.*")) {
        deadlines.add(operand);
      } else {
        keys.add(operand);
      }
    }
    return rest;
  }

  List<Path> files() {
    List<Path> files = new ArrayList<>();
    keys.forEach(key -> files.add(KeyArgument.parse(key).file()));
    if (tsa != null) {
      files.add(tsa);
    }
    return files;
  }

  Trust read() throws IOException {
    Map<KeyId, Instant> times = times();
    var audit = new Audit();
    List<GivenKey> given = new ArrayList<>();
    for (String text : keys) {
      KeyArgument argument = KeyArgument.parse(text);
      String origin = argument.origin();
      if (origin == null) {
        throw new CommandException("a key needs its origin: give --key ORIGIN=" + text);
      }
      for (VerifyingKey key : trust(audit, origin, argument.file())) {
        given.add(new GivenKey(origin, key, Optional.ofNullable(times.get(key.id()))));
      }
    }
    if (tsa != null) {
      TimestampAuthorities authorities = TimestampAuthorities.read(tsa);
      times.forEach(
          (id, time) -> {
            if (given.stream().noneMatch(each -> each.key().id().equals(id))) {
              throw new CommandException(
                  "--trust-before names key " + id + "; give its public key with --key too");
            }
            audit.trustOnlyBefore(id, time, authorities);
          });
    }
    return new Trust(audit, given);
  }

  /** Returns the keys that the file made trusted. */
  private static List<VerifyingKey> trust(Audit audit, String origin, Path path)
      throws IOException {
    PublicKeyFile file = PublicKeyFile.read(path);
    if (!(file instanceof PublicKeyFile.Document listed)) {
      file.keys().forEach(key -> audit.trust(origin, key));
      return file.keys();
    }
    try {
      audit.trust(origin, listed.document());
    } catch (IllegalArgumentException e) {
      throw new CommandException(path + ": " + e.getMessage(), e);
    }
    return listed.document().keys().stream()
        .filter(key -> key.status() == KeyDocument.Status.CURRENT)
        .map(KeyDocument.ListedKey::key)
        .toList();
  }

  private Map<KeyId, Instant> times() {
    if (deadlines.isEmpty() != (tsa == null)) {
      throw new CommandException("--tsa and --trust-before each need the other");
    }
    Map<KeyId, Instant> times = new HashMap<>();
    for (String deadline : deadlines) {
      int equals = deadline.indexOf('=');
      try {
        KeyId id = KeyId.parse(deadline.substring(0, Math.max(0, equals)));
        Instant time = OffsetDateTime.parse(deadline.substring(equals + 1)).toInstant();
        if (times.put(id, time) != null) {
          throw new CommandException("--trust-before names key " + id + " twice");
        }
      } catch (IllegalArgumentException | DateTimeParseException e) {
        throw new CommandException(
            "--trust-before '%s' is not a key's id and a time with its zone, such as %s"
                .formatted(deadline, "a050837d85070582=2026-01-31T09:30:00Z"),
            e);
      }
    }
    return times;
  }
}
