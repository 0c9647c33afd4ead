package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/** What the client's tests share. */
final class Letters {
  private Letters() {}

  /** Starts a gateway that comes back on the same port. */
  static Site restartable(Path dir, String... settings) throws IOException {
    var site = new Site(dir);
    Files.writeString(
        site.path.resolve("splicesig.toml"),
        Site.settings(settings).replace(":0'", ":" + site.ownPort() + "'"));
    return site.start();
  }

  /** Returns a letter that goes to no peer. */
  static Letter local(String text, String conversation) {
    return Letter.of(Message.of(text.getBytes(UTF_8), conversation), List.of());
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }

  static String text(SignedMessage signed) {
    return new String(signed.message().bytes().orElseThrow(), UTF_8);
  }

  static List<String> texts(List<Published> messages) {
    return messages.stream().map(message -> text(message.signed())).toList();
  }

  static List<Published> readAll(GatewayClient client, String conversation) {
    List<Published> all = new ArrayList<>();
    for (PageRequest request = PageRequest.first().limit(10_000); ; ) {
      Page<Published> page = join(client.read(conversation, request));
      if (!all.addAll(page.items())) {
        return all;
      }
      request = request.after(page.next());
    }
  }

  static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  static GatewayException failure(CompletionStage<?> stage) {
    return (GatewayException) catchThrowable(() -> join(stage)).getCause();
  }
}
