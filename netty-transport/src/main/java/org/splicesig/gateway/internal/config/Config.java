package org.splicesig.gateway.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.io.Resources;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.splicesig.federation.model.Contexts;
import org.splicesig.netty.internal.files.TextFiles;
import org.splicesig.netty.internal.outbound.Connector;
import org.splicesig.netty.internal.outbound.HostPattern;
import org.splicesig.netty.internal.outbound.HttpProxy;
import org.splicesig.netty.internal.outbound.ProxyRules;
import org.splicesig.spi.NodeUrl;
import org.splicesig.splice.SigningMode;

/**
 * A gateway's settings.
 *
 * @param file where they were read from, for errors that are found later
 * @param hosts further names that a request over loopback may have in its {@code Host}
 * @param corsOrigins the web pages that may call it, as their {@code Origin} headers name them
 * @param tlsByProxy whether the operator has said that a proxy in front holds the TLS
 * @param fromEnvironment the settings that variables have given
 * @param misspeltVariable what is wrong, if a variable looks like a setting and is none
 */
public record Config(
    Path file,
    String origin,
    HostAndPort listen,
    List<String> hosts,
    List<String> corsOrigins,
    SigningMode mode,
    KeySettings key,
    Optional<Tls> tls,
    boolean tlsByProxy,
    Optional<Path> pages,
    RequestLimits limits,
    FederationSettings federation,
    HistorySettings history,
    ProxyRules proxies,
    StoreSettings store,
    List<String> fromEnvironment,
    Optional<String> misspeltVariable) {
  private static final int FORMAT = 1;
  private static final String MODES = "\"spliced\", \"merkle\" or \"simple\"";

  /** The PEM files of a listener. */
  public record Tls(Path certificate, Path key) {}

  /** Reads a file; a fault's message names the file, the setting and what is allowed. */
  public static Config read(Path file) throws IOException {
    return read(file, Map.of());
  }

  /** Does the same, but a variable of {@code environment} goes before the file. */
  public static Config read(Path file, Map<String, String> environment) throws IOException {
    return read(file, file.resolveSibling(""), environment);
  }

  /** Reads a file whose paths are relative to {@code base}. */
  public static Config read(Path file, Path base, Map<String, String> environment)
      throws IOException {
    return parse(TextFiles.read(file), file, base, environment);
  }

  /** Reads the text that a file has, or is to have. */
  public static Config parse(String text, Path file, Path base, Map<String, String> environment)
      throws IOException {
    var variables = new SettingVariables(environment);
    Section top = Section.parse(text, file, base, variables);
    requireFormat(top.asWritten());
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
        "cors",
        "proxy",
        "limits",
        "federation",
        "timestamps");
    Optional<Tls> tls = tls(top.table("tls"));
    StoreSettings store = StoreSettings.read(top.table("store"));
    return new Config(
        file,
        top.required("origin", "1 to 255 of a-z 0-9 . - _ :", Contexts::origin),
        top.optional("listen", ListenAddress.RULE, ListenAddress::parse)
            .orElse(ListenAddress.parse(ListenAddress.DEFAULT)),
        top.list(
            "hosts",
            "a list of host names with no port, such as [\"gateway.a.example\"]",
            NodeUrl::asciiHost),
        corsOrigins(top.table("cors")),
        top.optional("mode", MODES, mode -> SigningMode.valueOf(Ascii.toUpperCase(mode)))
            .orElse(SigningMode.SPLICED),
        KeySettings.read(top.table("key")),
        tls,
        top.table("tls").flag("by_proxy"),
        top.path("pages"),
        RequestLimits.read(top.table("limits")),
        FederationSettings.read(top.table("federation"), tls),
        HistorySettings.read(top.table("federation"), top.table("timestamps")),
        proxies(top.table("proxy")),
        store,
        // These two come last, when every setting has been looked up.
        variables.given(),
        variables.misspelling(store.passwordVariable()));
  }

  /**
   * Refuses a later release's settings, and no other fault of theirs: a slip in editing them must
   * not stand in the way of removing a token or revoking a key.
   */
  public static void requireFormat(Path file) throws IOException {
    Section top;
    try {
      top = Section.read(file, file.resolveSibling(""), new SettingVariables(Map.of()));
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

  private static List<String> corsOrigins(Section cors) throws IOException {
    cors.only("origins");
    return cors.list(
        "origins", "a list of origins, such as [\"https://app.a.example\"]", WebOrigin::parse);
  }

  private static ProxyRules proxies(Section proxy) throws IOException {
    proxy.only("url", "except");
    return new ProxyRules(
        proxy.optional("url", HttpProxy.RULE, HttpProxy::parse),
        proxy.list(
            "except", "a list of hosts, such as [\"internal.example\"]", HostPattern::parse));
  }

  /** Returns what makes connections to peers. The environment may name a proxy for them. */
  public Connector connectorToPeers(Map<String, String> environment) throws IOException {
    return Connector.toPeers(federation.trust(), federation.allowPlainHttp(), proxies, environment);
  }

  /** Refuses a variable that looks like a setting and is none, as an unknown setting is refused. */
  public void requireNoMisspeltVariable() throws IOException {
    if (misspeltVariable.isPresent()) {
      throw new IOException(misspeltVariable.get());
    }
  }

  /**
   * Returns the URL for peers to dial: {@code federation.url}, or else their listener's. The origin
   * stands in for a host that the settings do not show. Nothing if the port is not yet known.
   */
  public Optional<String> urlForPeers() {
    HostAndPort address = federation.listen().orElse(listen);
    if (federation.url().isPresent()) {
      return federation.url().map(NodeUrl::toString);
    }
    if (tlsByProxy || (!hosts.isEmpty() && federation.tls().isEmpty())) {
      return Optional.of("https://" + (hosts.isEmpty() ? origin : hosts.get(0)));
    }
    boolean everywhere =
        InetAddresses.isInetAddress(address.getHost())
            && InetAddresses.forString(address.getHost()).isAnyLocalAddress();
    return address.getPort() == 0
        ? Optional.empty()
        : Optional.of(
            (federation.tls().isPresent() ? "https://" : "http://")
                + (everywhere ? origin + ":" + address.getPort() : address));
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
