package org.splicesig.gateway.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.Resources;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.splicesig.federation.model.Contexts;
import org.splicesig.spi.NodeUrl;
import org.splicesig.splice.SigningMode;

/**
 * A gateway's settings.
 *
 * @param file where they were read from, for errors that are found later
 * @param hosts further names that a request over loopback may have in its {@code Host}
 * @param tlsByProxy whether the operator has said that a proxy in front holds the TLS
 */
public record Config(
    Path file,
    String origin,
    HostAndPort listen,
    List<String> hosts,
    SigningMode mode,
    KeySettings key,
    Optional<Tls> tls,
    boolean tlsByProxy,
    Optional<Path> pages,
    RequestLimits limits,
    FederationSettings federation,
    HistorySettings history,
    StoreSettings store) {
  private static final int FORMAT = 1;
  private static final String MODES = "\"spliced\", \"merkle\" or \"simple\"";

  /** The PEM files of a listener. */
  public record Tls(Path certificate, Path key) {}

  /** Reads a file; a fault's message names the file, the setting and what is allowed. */
  public static Config read(Path file) throws IOException {
    return read(file, file.resolveSibling(""));
  }

  /** Reads a file whose paths are relative to {@code base}. */
  public static Config read(Path file, Path base) throws IOException {
    Section top = Section.read(file, base);
    requireFormat(top);
    top.only(
        "format",
        "origin",
        "listen",
        "hosts",
        "mode",
        "pages",
        "key",
        "store",
        "tls",
        "limits",
        "federation",
        "timestamps");
    Optional<Tls> tls = tls(top.table("tls"));
    return new Config(
        file,
        top.required("origin", "1 to 255 of a-z 0-9 . - _ :", Contexts::origin),
        top.optional("listen", ListenAddress.RULE, ListenAddress::parse)
            .orElse(ListenAddress.parse(ListenAddress.DEFAULT)),
        hosts(top),
        top.optional("mode", MODES, mode -> SigningMode.valueOf(Ascii.toUpperCase(mode)))
            .orElse(SigningMode.SPLICED),
        KeySettings.read(top.table("key")),
        tls,
        top.table("tls").flag("by_proxy"),
        top.path("pages"),
        RequestLimits.read(top.table("limits")),
        FederationSettings.read(top.table("federation"), tls),
        HistorySettings.read(top.table("federation"), top.table("timestamps")),
        StoreSettings.read(top.table("store")));
  }

  /**
   * Refuses a later release's settings, and no other fault of theirs: a slip in editing them must
   * not stand in the way of removing a token or revoking a key.
   */
  public static void requireFormat(Path file) throws IOException {
    Section top;
    try {
      top = Section.read(file, file.resolveSibling(""));
      format(top);
    } catch (IOException leftToRead) {
      return;
    }
    requireFormat(top);
  }

  private static void requireFormat(Section top) throws IOException {
    if (format(top) != FORMAT) {
      throw top.fault("format", "must be " + FORMAT + "; a later release wrote this file");
    }
  }

  private static long format(Section top) throws IOException {
    return top.integer("format", FORMAT, 1, Integer.MAX_VALUE);
  }

  private static List<String> hosts(Section top) throws IOException {
    String allowed = "a list of host names with no port, such as [\"gateway.a.example\"]";
    try {
      return top.has("hosts")
          ? top.strings("hosts", allowed).stream().map(NodeUrl::asciiHost).toList()
          : List.of();
    } catch (IllegalArgumentException e) {
      throw top.fault("hosts", "must be " + allowed + "; " + e.getMessage());
    }
  }

  /** Returns why clients must not be served at {@code address}, which {@code listen} names. */
  public Optional<String> exposureOfClients(InetSocketAddress address) {
    return tls.isPresent() || tlsByProxy || isLoopback(address)
        ? Optional.empty()
        : Optional.of(
            "%s: listen is %s, beyond loopback, where tokens would travel in the clear; set tls.certificate and tls.key, or tls.by_proxy = true if a proxy in front holds the TLS"
                .formatted(file, listen));
  }

  /** Returns the same for peers and {@code federation.listen}, where no token travels. */
  public Optional<String> exposureOfPeers(InetSocketAddress address) {
    return federation.tls().isPresent()
            || tlsByProxy
            || federation.allowPlainHttp()
            || isLoopback(address)
        ? Optional.empty()
        : Optional.of(
            file
                + ": federation.listen is beyond loopback, with no TLS; set federation.certificate and federation.key, or tls.by_proxy = true, or federation.allow_plain_http = true");
  }

  private static boolean isLoopback(InetSocketAddress address) {
    return !address.isUnresolved() && address.getAddress().isLoopbackAddress();
  }

  private static Optional<Tls> tls(Section tls) throws IOException {
    tls.only("certificate", "key", "by_proxy");
    return !tls.has("certificate") && !tls.has("key")
        ? Optional.empty()
        : Optional.of(new Tls(tls.requiredPath("certificate"), tls.requiredPath("key")));
  }

  /** Returns the commented file of a new gateway. */
  public static String template(String origin, String listen) throws IOException {
    return Resources.toString(Resources.getResource(Config.class, "splicesig.toml"), UTF_8)
        .formatted(Contexts.origin(origin), ListenAddress.parse(listen));
  }
}
