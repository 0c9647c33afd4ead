package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Letters.failure;
import static org.splicesig.gateway.Letters.join;
import static org.splicesig.gateway.Letters.local;
import static org.splicesig.gateway.Letters.numbers;
import static org.splicesig.gateway.Letters.readAll;
import static org.splicesig.gateway.Letters.text;
import static org.splicesig.gateway.Letters.texts;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GatewayClientHistoryTest {
  private static final String ROOM = "café & 7";

  private Site site;
  private GatewayClient client;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    site = new Site(dir).start();
    client = GatewayClient.of(site.uri(), site.token);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private List<MessageId> write(String conversation, List<String> texts) {
    List<Letter> letters = texts.stream().map(text -> local(text, conversation)).toList();
    return join(client.sendAll(letters)).stream().map(SignedMessage::id).toList();
  }

  private static String describe(PageEntry entry) {
    return entry instanceof Published message
        ? text(message.signed()) + (message.isSealed() ? " sealed" : "")
        : "erased from " + ((Erased) entry).conversation();
  }

  @Test
  void sealsOneConversationOrAll() {
    write(ROOM, List.of("1"));
    write("other", List.of("2"));

    join(client.seal(ROOM));
    write(ROOM, List.of("3"));
    assertThat(readAll(client, ROOM)).map(Published::isSealed).containsExactly(true, false);
    assertThat(readAll(client, "other")).map(Published::isSealed).containsExactly(false);

    join(client.seal());
    assertThat(join(client.readChangesUnder("", PageRequest.first())).items())
        .map(GatewayClientHistoryTest::describe)
        .containsExactly("1 sealed", "2 sealed", "3 sealed");
  }

  @Test
  void anErasedMessageIsLeftOutExceptForAReaderOfChanges() {
    Letter secret = local("secret", ROOM);
    List<MessageId> ids =
        join(client.sendAll(List.of(local("1", ROOM), secret, local("3", ROOM)))).stream()
            .map(SignedMessage::id)
            .toList();
    String passed = join(client.read(ROOM, PageRequest.first())).next();

    join(client.erase(ROOM, List.of(ids.get(1))));

    assertThat(texts(readAll(client, ROOM))).containsExactly("1", "3");
    List<PageEntry> all = join(client.readChanges(ROOM, PageRequest.first().limit(3))).items();
    assertThat(all).map(PageEntry::id).isEqualTo(ids);
    assertThat(all)
        .map(GatewayClientHistoryTest::describe)
        .containsExactly("1", "erased from " + ROOM, "3");
    assertThat(
            texts(join(client.read(ROOM, PageRequest.first().after(all.get(1).cursor()))).items()))
        .containsExactly("3");
    assertThat(join(client.readChanges(ROOM, PageRequest.first().after(passed))).items())
        .map(PageEntry::id)
        .containsExactly(ids.get(1));
    assertThat(failure(client.send(secret)).status()).isEqualTo(410);
    assertThat(failure(client.erase("other", List.of(ids.get(0)))).status()).isEqualTo(404);
  }

  @Test
  void aVerifiedFeedOfChangesGivesAnErasureAsItHappens() throws InterruptedException {
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    var subscription = new CompletableFuture<Flow.Subscription>();
    client
        .follow(ROOM, PageRequest.first())
        .verifiedBy(
            TrustedKeys.of(site.origin, site.key.verifyingKey()),
            (message, verdict) -> heard.add(verdict.name()))
        .withChanges()
        .subscribe(
            new Flow.Subscriber<PageEntry>() {
              @Override
              public void onSubscribe(Flow.Subscription given) {
                subscription.complete(given);
              }

              @Override
              public void onNext(PageEntry entry) {
                heard.add(describe(entry));
              }

              @Override
              public void onError(Throwable failure) {
                heard.add(failure.toString());
              }

              @Override
              public void onComplete() {
                heard.add("a feed never completes");
              }
            });
    subscription.join().request(Long.MAX_VALUE);

    List<MessageId> ids = write(ROOM, List.of("secret"));
    assertThat(heard.take()).isEqualTo("secret");
    join(client.erase(ROOM, ids));
    assertThat(heard.take()).isEqualTo("erased from " + ROOM);
    subscription.join().cancel();
  }

  @Test
  void anArchiveOfManyPartsPassesTheAudit() throws IOException {
    List<MessageId> ids = write(ROOM, numbers(0, 1000).stream().map(it -> it.repeat(500)).toList());
    join(client.erase(ROOM, ids.subList(0, 2)));
    var out = new ByteArrayOutputStream();

    join(client.archive(ROOM, Duration.ZERO, site.key.verifyingKey().id(), Instant.EPOCH, out));

    AuditReport report =
        new Audit()
            .trust(site.origin, site.key.verifyingKey())
            .check(new ByteArrayInputStream(out.toByteArray()));
    assertThat(report.verdict()).isEqualTo("sealed");
    assertThat(((AuditReport.Genuine) report).origins().values())
        .map(part -> List.of(part.messages(), part.erased()))
        .containsExactly(List.of(1000L, 2L));
  }

  @Test
  void aRefusalIsNotWrittenAsTheArchiveAndAFailingStreamFailsTheCall() throws IOException {
    var out = new ByteArrayOutputStream();
    GatewayException refusal = failure(GatewayClient.of(site.uri(), "wrong").archive(ROOM, out));
    assertThat(refusal.status()).isEqualTo(401);
    assertThat(refusal.reason()).contains("not known");
    assertThat(out.size()).isZero();

    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    assertThatThrownBy(() -> join(client.archive(ROOM, closed)))
        .cause()
        .isInstanceOf(IOException.class)
        .hasMessageContaining("closed");
  }
}
