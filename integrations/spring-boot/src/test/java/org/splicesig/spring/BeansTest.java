package org.splicesig.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.spring.Applications.A;
import static org.splicesig.spring.Applications.B;
import static org.splicesig.spring.Applications.HELLO;
import static org.splicesig.spring.Applications.PEER_B;
import static org.splicesig.spring.Applications.bare;
import static org.splicesig.spring.Applications.sign;
import static org.splicesig.spring.Applications.verify;
import static org.splicesig.spring.Applications.withKey;
import static org.splicesig.spring.Applications.withNoNode;
import static org.splicesig.spring.Applications.withNodeIn;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.VerifyQueue;
import org.splicesig.federation.Node;
import org.splicesig.federation.PostgresServer;
import org.splicesig.federation.transport.MemoryNetwork;
import org.splicesig.federation.transport.Transport;
import org.splicesig.netty.NettyLinks;
import org.splicesig.splice.SplicedSigner;
import org.splicesig.splice.SplicedVerifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;

class BeansTest {
  @TempDir Path dir;

  @Test
  void aFewPropertiesGiveASignerAVerifierAndANodeOnLoopback() throws IOException {
    A.write(dir.resolve("a.key"));
    bare()
        .withPropertyValues(
            "splicesig.origin=A.example",
            "splicesig.key.file=" + dir.resolve("a.key"),
            "splicesig.node.file=" + dir.resolve("a.db"))
        .run(
            app -> {
              assertThat(verify(app, sign(app.getBean(SignQueue.class))))
                  .isInstanceOf(Verdict.Valid.class);
              assertThat(verify(app, sign("b.example", B))).isInstanceOf(Verdict.UnknownKey.class);
              assertThat(app.getBean(Node.class).origin()).isEqualTo("a.example");
              assertThat(app.getBean(Node.class).peers().list()).isEmpty();
              assertThat(app.getBean(NettyLinks.class).uri())
                  .extracting(URI::getHost)
                  .isEqualTo("127.0.0.1");
              assertThat(app).doesNotHaveBean(TrustedKeys.class);
            });
  }

  @Test
  void closingStoresEverySendBeforeThePoolCloses() throws Exception {
    PostgresServer server = PostgresServer.shared();
    String schema = PostgresServer.newSchema();
    SigningKey key = SigningKey.of(A.signer(), A.verifyingKey());
    List<CompletableFuture<SignedMessage>> sends = new ArrayList<>();
    bare()
        .withBean(SigningKey.class, () -> key)
        // Lazy, so that the pool is not simply the first bean to be made.
        .withBean(DataSource.class, server::newPool, bean -> bean.setLazyInit(true))
        .withPropertyValues(
            "splicesig.origin=a.example",
            "splicesig.node.schema=" + schema,
            "splicesig.key.max-signatures-per-second=2")
        .run(
            app -> {
              var room = app.getBean(Node.class).conversation("room-7");
              for (int i = 0; i < 20; i++) {
                sends.add(room.append(HELLO, "a.example").toCompletableFuture());
              }
            });
    assertThat(sends).hasSize(20).allSatisfy(send -> assertThat(send).isCompleted());
    assertThat(server.query(schema, "SELECT count(*) FROM splicesig")).containsExactly("1");
  }

  @Test
  void withNoNodeTheVerifierTrustsTheOwnKeyAndThePeers() {
    withNoNode()
        .withPropertyValues(PEER_B)
        .run(
            app -> {
              assertThat(app).doesNotHaveBean(Node.class).doesNotHaveBean(Transport.class);
              assertThat(verify(app, sign("a.example", A))).isInstanceOf(Verdict.Valid.class);
              assertThat(verify(app, sign("b.example", B))).isInstanceOf(Verdict.Valid.class);
              assertThat(verify(app, sign("c.example", B))).isInstanceOf(Verdict.UnknownKey.class);
            });
  }

  @Test
  void toVerifyAloneNeedsNoKeyOrOrigin() {
    bare()
        .withPropertyValues("splicesig.node.enabled=false", "splicesig.signer.enabled=false")
        .withPropertyValues(PEER_B)
        .withPropertyValues("splicesig.peers[0].revoked-keys=" + B.verifyingKey().id())
        .run(
            app ->
                assertThat(verify(app, sign("b.example", B))).isInstanceOf(Verdict.Revoked.class));
  }

  @Test
  void theApplicationsKeyAndTransportAreUsedAndItsCustomizerHasTheLastWord() {
    withKey()
        .withPropertyValues("splicesig.node.file=" + dir.resolve("unused.db"))
        .withBean(SigningKey.class, () -> B)
        .withBean(Transport.class, () -> new MemoryNetwork().at("https://a.example"))
        .withBean(NodeCustomizer.class, () -> builder -> builder.store(dir.resolve("a.db")))
        .run(
            app -> {
              assertThat(app).hasSingleBean(SigningKey.class).doesNotHaveBean(NettyLinks.class);
              assertThat(app.getBean(Node.class).keys().signing()).isEqualTo(B.verifyingKey());
              assertThat(sign(app.getBean(SignQueue.class)).inspect().keyId())
                  .isEqualTo(B.verifyingKey().id());
            });
    assertThat(dir.resolve("a.db")).exists();
    assertThat(dir.resolve("unused.db")).doesNotExist();
  }

  @Test
  void anApplicationWithItsOwnNodeAndQueuesNeedsNoProperties() throws IOException {
    Transport transport = new MemoryNetwork().at("https://a.example");
    Node node =
        Node.builder("a.example", A).store(dir.resolve("a.db")).transport(transport).start();
    bare()
        .withBean(Node.class, () -> node)
        .withBean(SignQueue.class, () -> SplicedSigner.builder("a.example", A).start())
        .withBean(VerifyQueue.class, () -> SplicedVerifier.builder(TrustedKeys.empty()).start())
        .run(
            app ->
                assertThat(app)
                    .hasSingleBean(Node.class)
                    .hasSingleBean(SignQueue.class)
                    .hasSingleBean(VerifyQueue.class)
                    .doesNotHaveBean(Transport.class));
  }

  @Test
  void theNodeStartsThoughBeansAreLazy() {
    withNodeIn(dir)
        .withInitializer(
            app ->
                app.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
        .run(app -> assertThat(dir.resolve("a.db")).exists());
  }

  @Test
  void itCanBeTurnedOff() {
    bare()
        .withPropertyValues("splicesig.enabled=false")
        .run(app -> assertThat(app).doesNotHaveBean(Node.class).doesNotHaveBean(VerifyQueue.class));
  }
}
