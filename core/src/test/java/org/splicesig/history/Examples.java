package org.splicesig.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import org.splicesig.Json;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;

/** The test vectors of seals and archives. */
final class Examples {
  private Examples() {}

  static byte[] bytes(String name) {
    try (InputStream in = Examples.class.getResourceAsStream("/history-v1/" + name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Json json(String name) throws IOException {
    return Json.read(new ByteArrayInputStream(bytes(name)));
  }

  static VerifyingKey key(String origin) {
    return VerifyingKey.parse(new String(bytes(origin + ".pub"), UTF_8));
  }

  static SignedMessage signed(Json json) {
    return SignedMessage.of(
        json.get("origin").text(),
        Message.of(json.get("text").text().getBytes(UTF_8), json.get("context").text()),
        Base64.getDecoder().decode(json.get("signature").text()));
  }
}
