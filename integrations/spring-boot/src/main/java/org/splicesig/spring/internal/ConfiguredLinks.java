package org.splicesig.spring.internal;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.splicesig.netty.NettyLinks;
import org.splicesig.spring.internal.SplicesigProperties.LinksGroup;

/** The transport that {@code splicesig.links} describes. */
public final class ConfiguredLinks {
  private static final String ADDRESS = "splicesig.links.address";
  private static final String CERTIFICATE = "splicesig.links.certificate";
  private static final String CERTIFICATE_KEY = "splicesig.links.certificate-key";
  private static final String PROXY = "splicesig.links.proxy";
  private static final String NO_PROXY = "splicesig.links.no-proxy";
  private static final String TRUST = "splicesig.links.trust";

  private ConfiguredLinks() {}

  /** Returns links that listen once their node starts. */
  @SuppressWarnings("AddressSelection") // A listener takes one address.
  public static NettyLinks of(LinksGroup group) {
    InetSocketAddress address =
        PropertyException.get(
            "splicesig.links.port", () -> new InetSocketAddress(group.address(), group.port()));
    NettyLinks links = PropertyException.get(ADDRESS, () -> NettyLinks.on(address));

    String certificate = group.certificate();
    String key = group.certificateKey();
    if (certificate != null && key != null) {
      Path chainFile = readable(CERTIFICATE, certificate);
      Path keyFile = readable(CERTIFICATE_KEY, key);
      PropertyException.get(
          CERTIFICATE + " and " + CERTIFICATE_KEY, () -> links.tls(chainFile, keyFile));
    } else if (certificate != null || key != null) {
      throw new PropertyException(
          key == null ? CERTIFICATE_KEY : CERTIFICATE, "TLS needs a certificate and its key");
    } else if (!group.allowPlainHttp() && !address.getAddress().isLoopbackAddress()) {
      throw new PropertyException(
          ADDRESS,
          "%s is beyond loopback, so set %s and %s, or on a private network splicesig.links.allow-plain-http"
              .formatted(group.address(), CERTIFICATE, CERTIFICATE_KEY));
    }

    if (group.allowPlainHttp()) {
      links.allowPlainHttp();
    }
    PropertyException.set(TRUST, group.trust(), file -> links.trust(readable(TRUST, file)));
    PropertyException.set(
        "splicesig.links.behind-proxy",
        group.behindProxy().toArray(String[]::new),
        links::behindProxy);
    dialThroughProxy(group, links);
    return links;
  }

  private static void dialThroughProxy(LinksGroup group, NettyLinks links) {
    if (group.proxy() == null) {
      if (!group.noProxy().isEmpty()) {
        throw new PropertyException(
            NO_PROXY, "it needs " + PROXY + "; beside HTTPS_PROXY, set NO_PROXY");
      }
      return;
    }
    URI proxy;
    try {
      proxy = new URI(group.proxy());
    } catch (URISyntaxException quotesThePassword) {
      throw new PropertyException(PROXY, "it must be a URL like http://user:password@host:port");
    }
    // First alone, to tell which of the two properties is wrong.
    PropertyException.set(PROXY, proxy, links::dialThrough);
    PropertyException.set(
        NO_PROXY, group.noProxy().toArray(String[]::new), hosts -> links.dialThrough(proxy, hosts));
  }

  private static Path readable(String name, String file) {
    if (file.contains("-----BEGIN")) {
      throw new PropertyException(name, "it must name a file, and not hold its text");
    }
    Path path = PropertyException.get(name, () -> Path.of(file));
    if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
      throw new PropertyException(name, path.toAbsolutePath() + " is not a file that can be read");
    }
    return path;
  }
}
