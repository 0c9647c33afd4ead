package org.splicesig.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.splicesig.spring.Applications.B;
import static org.splicesig.spring.Applications.PEER_B;
import static org.splicesig.spring.Applications.sign;
import static org.splicesig.spring.Applications.verify;
import static org.splicesig.spring.Applications.withNodeIn;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.Verdict;
import org.splicesig.federation.Node;

/** Each test restarts an application whose store has b.example from its first start. */
class ListedPeersTest {
  private final SignedMessage fromB = sign("b.example", B);
  @TempDir Path dir;

  @BeforeEach
  void startWithB() {
    withNodeIn(dir)
        .withPropertyValues(PEER_B)
        .withPropertyValues("splicesig.peers[0].prefixes=room-,doc-")
        .run(
            app -> {
              assertThat(app.getBean(Node.class).peers().list().get(0).peer().prefixes())
                  .containsExactly("room-", "doc-");
              assertThat(verify(app, fromB)).isInstanceOf(Verdict.Valid.class);
            });
  }

  @Test
  void aPeerThatLeavesThePropertiesIsNotTrustedSilently() {
    withNodeIn(dir)
        .run(
            app ->
                assertThat(app)
                    .getFailure()
                    .hasMessageContaining("splicesig.peers: the store trusts b.example"));
    withNodeIn(dir)
        .withPropertyValues("splicesig.node.unlisted-peers=keep")
        .run(app -> assertThat(verify(app, fromB)).isInstanceOf(Verdict.Valid.class));
    withNodeIn(dir)
        .withPropertyValues("splicesig.node.unlisted-peers=remove")
        .run(app -> assertThat(verify(app, fromB)).isInstanceOf(Verdict.UnknownKey.class));
  }

  @Test
  void norIsAKeyThatIsReplaced() {
    SigningKey next = SigningKey.generate(Algorithm.ED25519);
    var replaced =
        withNodeIn(dir)
            .withPropertyValues(PEER_B)
            .withPropertyValues("splicesig.peers[0].keys=" + next.verifyingKey().toPem());
    replaced.run(
        app ->
            assertThat(app)
                .getFailure()
                .hasMessageContaining(
                    "splicesig.peers[0].keys: the store also trusts the key "
                        + B.verifyingKey().id()));
    replaced
        .withPropertyValues("splicesig.peers[0].revoked-keys=" + B.verifyingKey().id())
        .run(
            app -> {
              assertThat(verify(app, fromB)).isInstanceOf(Verdict.Revoked.class);
              assertThat(verify(app, sign("b.example", next))).isInstanceOf(Verdict.Valid.class);
            });
  }

  @Test
  void theVerifierFollowsTheNodesRevocationWhichOutlivesTheProperties() {
    var listed = withNodeIn(dir).withPropertyValues(PEER_B);
    listed.run(
        app -> {
          assertThat(verify(app, fromB)).isInstanceOf(Verdict.Valid.class);
          app.getBean(Node.class).peers().revoke("b.example");
          await()
              .atMost(Duration.ofMinutes(2))
              .until(() -> verify(app, fromB) instanceof Verdict.Revoked);
        });
    listed.run(app -> assertThat(verify(app, fromB)).isInstanceOf(Verdict.Revoked.class));
  }
}
