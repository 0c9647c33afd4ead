package org.splicesig.netty.internal.outbound;

import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import org.splicesig.KeyDocument;
import org.splicesig.MalformedException;
import org.splicesig.spi.NodeUrl;

/** Fetches a gateway's key document. Nothing in it is authenticated. */
public final class KeysRequest extends WholeRequest {
  public static final String PATH = "/.well-known/splicesig/keys";

  private KeysRequest(Way way) {
    super(
        way,
        new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, way.url().path() + PATH),
        KeyDocument.MAX_BYTES);
  }

  /** Returns the document of the gateway at {@code url}, or throws with one line. */
  public static KeyDocument fetch(Connector connector, NodeUrl url) throws IOException {
    try {
      return KeyDocument.parse(new KeysRequest(connector.wayTo("the peer", url)).call(connector));
    } catch (MalformedException e) {
      throw new IOException(url + PATH + ": is not a key document: " + e.reason(), e);
    } catch (IOException e) {
      throw new IOException(url + PATH + ": " + e.getMessage(), e);
    }
  }

  @Override
  protected void accept(HttpResponse head) throws IOException {
    int status = head.status().code();
    if (Way.isProblem(head)) {
      throw Way.refused(
          status,
          status == 404
              ? "; the path is wrong, or it is an embedded node, whose key must come as a file"
              : "");
    }
    if (status != 200 || Way.isPage(head)) {
      throw way.answeredByAnother(head);
    }
  }
}
