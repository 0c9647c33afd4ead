package hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.splicesig.SigningKey;
import org.splicesig.kms.AwsKmsKey;

/** Signs through the AWS SDK and its own HTTP client, at a stand-in for KMS on loopback. */
final class KmsUse {
  private static final String ARN = "arn:aws:kms:eu-west-1:111122223333:key/1";
  private static final Pattern MESSAGE = Pattern.compile("\"Message\":\"([^\"]+)\"");

  private KmsUse() {}

  static SigningKey sign(SigningKey held) throws Exception {
    // The SDK looks here first, and so asks nobody else for credentials.
    System.setProperty("aws.accessKeyId", "stand-in");
    System.setProperty("aws.secretAccessKey", "stand-in");
    HttpServer service = HttpServer.create(NetworkUse.ANY_PORT, 0);
    service.createContext("/", exchange -> answer(exchange, held));
    service.start();
    try {
      URI endpoint = URI.create("http://127.0.0.1:" + service.getAddress().getPort());
      SigningKey key = AwsKmsKey.builder(ARN).endpoint(endpoint).open();
      CoreUse.signAndVerify(key);
      return key;
    } finally {
      service.stop(0);
    }
  }

  private static void answer(HttpExchange exchange, SigningKey held) throws IOException {
    Matcher message = MESSAGE.matcher(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    boolean signs = message.find();
    byte[] value =
        signs
            ? held.signer()
                .sign(Base64.getDecoder().decode(message.group(1)))
                .toCompletableFuture()
                .join()
            : held.verifyingKey().encoded();
    byte[] body =
        "{\"KeyId\":\"%s\",\"KeyUsage\":\"SIGN_VERIFY\",\"%s\":\"%s\"}"
            .formatted(
                ARN, signs ? "Signature" : "PublicKey", Base64.getEncoder().encodeToString(value))
            .getBytes(UTF_8);
    exchange.sendResponseHeaders(200, body.length);
    try (var out = exchange.getResponseBody()) {
      out.write(body);
    }
  }
}
