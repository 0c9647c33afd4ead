package org.splicesig.kafka.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import org.jose4j.jwk.EcJwkGenerator;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.PublicJsonWebKey;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.keys.EllipticCurves;
import org.jose4j.lang.JoseException;

/** Issues the OAuth tokens that {@link LocalBroker} accepts. */
public final class TokenIssuer {
  private final PublicJsonWebKey key;
  private final String token;

  TokenIssuer() {
    var claims = new JwtClaims();
    claims.setIssuer("issuer");
    claims.setAudience("broker");
    claims.setSubject("worker");
    claims.setIssuedAtToNow();
    claims.setExpirationTimeMinutesInTheFuture(24 * 60);
    try {
      key = EcJwkGenerator.generateJwk(EllipticCurves.P256);
      key.setKeyId("only");
      var signature = new JsonWebSignature();
      signature.setPayload(claims.toJson());
      signature.setKey(key.getPrivateKey());
      signature.setKeyIdHeaderValue(key.getKeyId());
      signature.setAlgorithmHeaderValue("ES256");
      token = signature.getCompactSerialization();
    } catch (JoseException e) {
      throw new IllegalStateException(e);
    }
  }

  String publicKeys() {
    return new JsonWebKeySet(key).toJson();
  }

  /** Returns a token of the user {@code worker}. */
  public String token() {
    return token;
  }

  /** Starts a token endpoint on 127.0.0.1, for the client {@code worker} with this secret. */
  public HttpServer serve(String secret) throws IOException {
    String login =
        "Basic " + Base64.getEncoder().encodeToString(("worker:" + secret).getBytes(UTF_8));
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext(
        "/token",
        exchange -> {
          if (login.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            answer(exchange, 200, "{\"access_token\":\"" + token + "\"}");
          } else {
            answer(exchange, 401, "{\"error\":\"invalid_client\"}");
          }
        });
    server.start();
    return server;
  }

  private static void answer(HttpExchange exchange, int status, String json) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, json.length());
      exchange.getResponseBody().write(json.getBytes(UTF_8));
    }
  }
}
