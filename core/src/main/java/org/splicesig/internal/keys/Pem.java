package org.splicesig.internal.keys;

import static java.util.stream.Collectors.joining;
import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bouncycastle.util.io.pem.PemHeader;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Keys in PEM blocks (RFC 7468). */
public final class Pem {
  private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(64, new byte[] {'\n'});
  private static final Pattern MARKER = Pattern.compile("-----(?:BEGIN|END) [A-Z0-9 ]++-----");

  private Pem() {}

  /** Returns one block, with the same line ends on every platform. */
  public static String encode(String label, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, BASE64.encodeToString(der), label);
  }

  /** Returns the keys and certificates in {@code text}, and passes over all else. */
  static List<KeyEntry> entries(String text) {
    // PemReader sees a marker only at the start of a line, so it would miss a key that is indented,
    // or that was appended to a file with no last line end.
    String tidy =
        MARKER.matcher(text).replaceAll("\n$0\n").lines().map(String::strip).collect(joining("\n"));
    return orRefuse(
        "a PEM block is damaged or cut short",
        () -> {
          List<KeyEntry> entries = new ArrayList<>();
          try (var reader = new PemReader(new StringReader(tidy))) {
            for (PemObject block; (block = reader.readPemObject()) != null; ) {
              entry(block).ifPresent(entries::add);
            }
          }
          return entries;
        });
  }

  private static Optional<KeyEntry> entry(PemObject block) {
    return switch (block.getType()) {
      case "PRIVATE KEY",
          "ENCRYPTED PRIVATE KEY",
          "PUBLIC KEY",
          "RSA PUBLIC KEY",
          "CERTIFICATE",
          "X509 CERTIFICATE" ->
          Optional.of(Der.entry(block.getContent()));
      case "RSA PRIVATE KEY", "EC PRIVATE KEY", "DSA PRIVATE KEY" ->
          Optional.of(traditional(block));
      case "OPENSSH PRIVATE KEY" -> Optional.of(OpenSsh.privateKey(block.getContent()));
      case "SPLICESIG RESEARCH PRIVATE KEY", "SPLICESIG RESEARCH PUBLIC KEY" ->
          throw new BadKeyException(
              "this is a research key, not fit to protect anything; only ResearchKeys, or a command"
                  + " with --research, takes one");
      default -> Optional.empty();
    };
  }

  private static KeyEntry traditional(PemObject block) {
    for (Object element : block.getHeaders()) {
      if (element instanceof PemHeader header && header.getName().equals("DEK-Info")) {
        return Encryption.legacyPem(header.getValue(), block.getContent());
      }
    }
    return Der.entry(block.getContent());
  }
}
