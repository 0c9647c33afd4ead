package org.splicesig.netty.internal.outbound;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import org.splicesig.federation.transport.TimestampAuthority;
import org.splicesig.spi.NodeUrl;

/** Sends one query to an RFC 3161 authority. */
public final class StampRequest extends WholeRequest {
  /** Far above a token with a whole chain of certificates. */
  private static final int MAX_REPLY_BYTES = 256 << 10;

  private StampRequest(Way way, FullHttpRequest request) {
    super(way, request, MAX_REPLY_BYTES);
  }

  /** Returns a URL if it is http or https, and otherwise throws without quoting it. */
  public static URI requireHttp(URI url) {
    checkArgument(
        url.getHost() != null
            && url.getPort() <= 65_535
            && String.valueOf(url.getScheme()).matches("(?i)https?"),
        "a timestamp authority must have an http or https URL");
    return url;
  }

  /** Returns the authority at a URL. It makes a connection for each query. */
  public static TimestampAuthority authorityAt(
      URI url, ProxyRules proxies, Map<String, String> environment) {
    boolean secure = Ascii.equalsIgnoreCase(requireHttp(url).getScheme(), "https");
    var server = new NodeUrl(secure, url.getHost(), url.getPort(), "");
    Connector connector = Connector.toAnybody(proxies, environment);
    return query ->
        new StampRequest(connector.wayTo("the authority", server), post(url, query))
            .call(connector);
  }

  private static FullHttpRequest post(URI url, byte[] query) {
    URI ascii = URI.create(url.toASCIIString());
    String target =
        (ascii.getRawPath().isEmpty() ? "/" : ascii.getRawPath())
            + (ascii.getRawQuery() == null ? "" : "?" + ascii.getRawQuery());
    var request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.POST, target, Unpooled.wrappedBuffer(query));
    request
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, "application/timestamp-query")
        .setInt(HttpHeaderNames.CONTENT_LENGTH, query.length);
    if (url.getRawUserInfo() != null) {
      request.headers().set(HttpHeaderNames.AUTHORIZATION, HttpProxy.basic(url.getRawUserInfo()));
    }
    return request;
  }

  @Override
  protected void accept(HttpResponse head) throws IOException {
    int status = head.status().code();
    if (Way.isPage(head) || Set.of(407, 502, 504).contains(status)) {
      throw way.answeredByAnother(head);
    }
    if (status != 200) {
      String through =
          way.proxy().filter(it -> !needsTunnel()).map(it -> ", or " + it + ",").orElse("");
      throw new IOException("it" + through + " answered with the HTTP status " + status);
    }
  }
}
