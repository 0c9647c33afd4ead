package org.splicesig.netty.internal.http;

import com.google.common.base.Ascii;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.AsciiString;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** HTTP's own rules for the heads of requests and replies. */
public final class HttpHeads {
  /** RFC 9110's form, whose day has two digits, unlike that of the JDK's RFC 1123 formatter. */
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
          .withZone(ZoneOffset.UTC);

  private HttpHeads() {}

  /** Throws unless the request could be decoded, and asks for nothing that the server lacks. */
  static void requireSupported(HttpRequest head) {
    Throwable fault = head.decoderResult().cause();
    if (fault instanceof TooLongHttpLineException) {
      throw new Problem(
          414, "the request line has more than " + PausingDecoder.MAX_LINE + " bytes");
    }
    if (fault instanceof TooLongHttpHeaderException) {
      throw new Problem(
          431,
          "the headers have more than %s bytes or %s fields"
              .formatted(PausingDecoder.MAX_HEADER_BYTES, PausingDecoder.MAX_HEADERS));
    }
    if (fault != null || head.protocolVersion().majorVersion() != 1) {
      throw new Problem(400, "the request is not HTTP/1.1, or is cut short");
    }
    if (hasOther(head, HttpHeaderNames.TRANSFER_ENCODING, "chunked")) {
      throw new Problem(400, "the only Transfer-Encoding is chunked");
    }
  }

  /** Throws if a request that needs no body has one, so that none is kept for it. */
  public static void requireNoBody(HttpRequest head, String path) {
    if (HttpUtil.isTransferEncodingChunked(head) || HttpUtil.getContentLength(head, 0L) > 0) {
      throw new Problem(400, path + " takes no body");
    }
  }

  /** Returns the body's declared length, or the limit if it comes in chunks. */
  static int bodyLength(HttpRequest head, int limit) {
    if (hasOther(head, HttpHeaderNames.CONTENT_ENCODING, "identity")) {
      throw new Problem(415, "the body must not be compressed");
    }
    long length =
        HttpUtil.isTransferEncodingChunked(head) ? limit : HttpUtil.getContentLength(head, 0L);
    if (length > limit) {
      throw new Problem(413, "the body has " + length + " bytes; the limit is " + limit);
    }
    return (int) length;
  }

  /**
   * Returns whether the next request can be reached by reading past at most {@code limit} bytes.
   */
  static boolean canSkipBody(HttpRequest head, int limit) {
    return !head.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)
        && !HttpUtil.is100ContinueExpected(head)
        && HttpUtil.getContentLength(head, 0L) <= limit;
  }

  private static boolean hasOther(HttpRequest head, AsciiString name, String allowed) {
    return head.headers().contains(name)
        && !Ascii.equalsIgnoreCase(String.join(",", head.headers().getAll(name)), allowed);
  }

  static HttpResponse of(Reply reply, HttpRequest request, boolean keepAlive) {
    var head =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(reply.status()));
    head.headers().add(HttpHeaderNames.DATE, DATE.format(Instant.now()));
    head.headers().add(HttpHeaderNames.CONTENT_TYPE, reply.contentType());
    if (reply.sequel() == null) {
      head.headers().add(HttpHeaderNames.CONTENT_LENGTH, Long.toString(reply.length()));
    } else if (request.protocolVersion().isKeepAliveDefault()) {
      head.headers().add(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
    }
    reply.headers().forEach(head.headers()::add);
    if (!keepAlive || !request.protocolVersion().isKeepAliveDefault()) {
      head.headers().add(HttpHeaderNames.CONNECTION, keepAlive ? "keep-alive" : "close");
    }
    return head;
  }
}
