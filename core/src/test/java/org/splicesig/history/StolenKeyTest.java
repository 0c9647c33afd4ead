package org.splicesig.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.history.Archives.document;
import static org.splicesig.history.Archives.outcome;
import static org.splicesig.history.Archives.trusting;
import static org.splicesig.history.Archives.writeAll;
import static org.splicesig.history.Author.NOON;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.SignedMessage;

/** Which seals count, once a.example has gone from an old key to a new one. */
class StolenKeyTest {
  @TempDir Path dir;
  private final Author old = Author.named("a.example");
  private final Author renewed = Author.named("a.example");
  private final Author b = Author.named("b.example");
  private final KeyId oldId = old.key().verifyingKey().id();
  private final List<SaltedMessage> sent = old.write(3);
  private final SignedMessage oldSeal = old.seal(sent, NOON);

  private byte[] archive(String oldStatus, SignedMessage seal, @Nullable Timestamp timestamp)
      throws IOException {
    return Archives.write(
        b,
        archive -> {
          archive.keys(document(old, oldStatus, renewed));
          writeAll(archive, old, sent);
          archive.seal(seal, timestamp);
        });
  }

  @Test
  void anArchivesDocumentRevokesAKeyAndNeverAddsOne() throws IOException {
    Audit audit = trusting(old, b);
    assertThat(outcome(audit, archive("revoked", oldSeal, null))).contains("has been revoked");
    assertThat(outcome(audit, archive("retired", oldSeal, null))).isEqualTo("sealed");
    byte[] resealed = archive("revoked", renewed.seal(sent, NOON), null);
    assertThat(outcome(audit, resealed)).contains("no trusted key");
    assertThat(outcome(trusting(renewed, b), resealed)).isEqualTo("sealed");
    assertThat(outcome(trusting(b), resealed)).isEqualTo("line 3: no key was given for a.example");
    assertThat(outcome(trusting(renewed), resealed)).contains("no key was given for the exporter");
  }

  @Test
  void theAuditorsDocumentGivesItsCurrentKeyAndItsRevocations() throws Exception {
    byte[] underOld = archive("retired", oldSeal, null);
    KeyDocument retired = KeyDocument.parse(document(old, "retired", renewed));
    Audit audit = trusting(b).trust("a.example", retired);
    assertThat(outcome(audit, underOld)).contains("no trusted key");
    assertThat(outcome(audit, archive("retired", renewed.seal(sent, NOON), null)))
        .isEqualTo("sealed");

    KeyDocument revoked = KeyDocument.parse(document(old, "revoked", renewed));
    assertThat(outcome(trusting(old, b).trust("a.example", revoked), underOld))
        .contains("has been revoked");
    assertThatThrownBy(() -> audit.trust("b.example", retired)).hasMessageContaining("not for b");
  }

  @Test
  void aRevokedKeysSealCountsOnlyWithAnEarlierTimestampOfItsOwn() throws Exception {
    var authority = new Authority(dir.resolve("one"));
    Timestamp timestamp = authority.stamp(oldSeal);
    Audit audit =
        trusting(old, b).trustOnlyBefore(oldId, timestamp.time().plusNanos(1), authority.root());
    assertThat(outcome(audit, archive("revoked", oldSeal, timestamp))).isEqualTo("sealed");
    assertThat(outcome(audit, archive("retired", oldSeal, null))).contains("has no timestamp");
    assertThat(outcome(audit, archive("retired", old.seal(sent, NOON), timestamp)))
        .contains("for another signature");
    Timestamp strangers = new Authority(dir.resolve("two")).stamp(oldSeal);
    assertThat(outcome(audit, archive("retired", oldSeal, strangers)))
        .contains("not from an authority that was given");

    Audit earlier = trusting(old, b).trustOnlyBefore(oldId, timestamp.time(), authority.root());
    assertThat(outcome(earlier, archive("retired", oldSeal, timestamp)))
        .contains("the timestamp is of " + timestamp.time());
  }

  @Test
  void aTimestampProvesTheBranchOfAnOriginThatClaimsATheft() throws Exception {
    var authority = new Authority(dir);
    Timestamp timestamp = authority.stamp(oldSeal);
    List<SaltedMessage> admitted = sent.subList(0, 2);
    byte[] written =
        Archives.write(
            b,
            archive -> {
              archive.keys(document(old, "revoked", renewed));
              writeAll(archive, old, admitted);
              archive.seal(renewed.seal(admitted, NOON.plusSeconds(60)), null);
              archive.branch(oldSeal, timestamp);
            });
    assertThat(outcome(trusting(renewed, b), written)).isEqualTo("sealed");
    Audit audit = trusting(old, renewed, b).trustOnlyBefore(oldId, Instant.MAX, authority.root());
    assertThat(((AuditReport.Genuine) Archives.check(audit, written)).branches()).isEqualTo(1);
  }

  @Test
  void aKeyThatIsTrustedOnlyBeforeATimeSignsNothingButSeals() throws Exception {
    TimestampAuthorities authorities = new Authority(dir).root();
    Audit audit = trusting(old, b).trustOnlyBefore(oldId, Instant.MAX, authorities);
    SignedMessage thiefs = old.sign(Author.text("pay the thief"));
    assertThat(outcome(audit, Archives.write(b, archive -> archive.signed(thiefs))))
        .contains("the signed message is not valid", "only a seal has a timestamp");
    assertThat(outcome(audit, Archives.write(old, archive -> {})))
        .contains("the end is not valid", "only a seal has a timestamp");
    assertThatThrownBy(() -> trusting(b).trustOnlyBefore(oldId, NOON, authorities))
        .hasMessageContaining("no trusted key");
  }

  @Test
  void aRevokedKeySignsNoLooseMessageAndNoEnd() throws IOException {
    Archives.Contents revoking = archive -> archive.keys(document(old, "revoked", renewed));
    assertThat(outcome(trusting(old), Archives.write(old, revoking)))
        .contains("the end is not valid", "has been revoked");
    byte[] loose =
        Archives.write(
            b,
            archive -> {
              revoking.write(archive);
              archive.signed(old.sign(Author.text("pay the thief")));
            });
    assertThat(outcome(trusting(old, b), loose)).contains("line 3", "has been revoked");
  }
}
