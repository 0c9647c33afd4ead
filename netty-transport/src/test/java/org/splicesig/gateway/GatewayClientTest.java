package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;

class GatewayClientTest {
  private static final Message SMALL = Message.of("hé".getBytes(UTF_8), "room \"7\"");

  @TempDir Path dir;

  @Test
  void signsAndVerifiesMessagesOfAnySize() throws Exception {
    try (Site site = new Site(dir).start()) {
      GatewayClient client = GatewayClient.of(URI.create(site.uri() + "/"), site.token + "\n");
      Message huge = Message.of(new byte[20 << 20]);

      SignedMessage first = join(client.sign(SMALL, SpliceHint.of(7)));
      List<SignedMessage> signed =
          join(client.signAll(List.of(Outgoing.of(huge), Outgoing.of(SMALL, SpliceHint.of(7)))));
      SignedMessage forged = SignedMessage.of(Site.ORIGIN, huge, first.signature());
      List<Verification> results =
          join(client.verifyAll(List.of(signed.get(0), forged, signed.get(1))));

      signed.forEach(site::assertValid);
      assertThat(signed.get(1).inspect().splices()).containsExactly(1L);
      assertThat(results)
          .extracting(Verification::verdict)
          .containsExactly("valid", "invalid", "valid");
      assertThat(results).extracting(Verification::isValid).containsExactly(true, false, true);
      assertThat(results.get(1).reason()).isNotEmpty();
      SignedMessage evidence = join(client.verify(first)).evidence().orElseThrow();
      site.assertValid(evidence);
      assertThat(evidence.message().bytes().orElseThrow()).isEqualTo("hé".getBytes(UTF_8));
    }
  }

  @Test
  void failsWithTheGatewaysCauseAndWhetherToRetry() throws IOException {
    var key = new FaultyKey();
    try (Site site = new Site(dir).start(key)) {
      GatewayException refused = failure(GatewayClient.of(site.uri(), "wrong").sign(SMALL));
      assertThat(refused).hasMessage("HTTP 401: the token is not known");
      assertThat(refused.retryAfter()).isEmpty();

      key.set(FaultyKey.Mood.THROWS);
      GatewayException busy = failure(GatewayClient.of(site.uri(), site.token).sign(SMALL));
      assertThat(busy.status()).isEqualTo(503);
      assertThat(busy.retryAfter()).contains(Duration.ofSeconds(1));
    }
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  private static GatewayException failure(CompletionStage<?> stage) {
    return (GatewayException) catchThrowable(() -> join(stage)).getCause();
  }
}
