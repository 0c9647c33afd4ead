package org.splicesig.history;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.history.Author.NOON;

import com.google.common.primitives.Bytes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Inspection;
import org.splicesig.KeyFileException;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;

class TimestampTest {
  @TempDir Path dir;
  private final Author a = Author.named("a.example");
  private final SignedMessage seal = a.seal(a.write(3), NOON);
  private Authority authority;
  private byte[] imprint;

  @BeforeEach
  void start() throws Exception {
    authority = new Authority(dir.resolve("one"));
    imprint = Timestamp.imprint(seal);
  }

  @Test
  void opensslAndTheAuditAgreeOnAToken() throws Exception {
    Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    Timestamp stored = Timestamp.parse(authority.stamp(seal).toBytes());
    // The authority says that it may be two seconds out.
    assertThat(authority.root().check(stored, imprint))
        .isBetween(before.plusSeconds(2), Instant.now().plusSeconds(2));
    assertThat(TimestampAuthorities.read(authority.file("tsa.pem")).check(stored, imprint))
        .isEqualTo(stored.time());

    Inspection signature = seal.inspect();
    Files.write(
        authority.file("data"),
        Bytes.concat(signature.checkpoint().getBytes(US_ASCII), signature.rootSignature()));
    Files.write(authority.file("token"), stored.toBytes());
    assertThat(authority.openssl("ts -verify -data data -in token -token_in -CAfile root.pem"))
        .contains("Verification: OK");
  }

  @Test
  void aTokenShowsNothingOfAnotherSealOrToAnotherAuthority() throws Exception {
    Timestamp timestamp = authority.stamp(seal);
    byte[] other = Timestamp.imprint(a.seal(a.write(3), NOON));
    assertThatThrownBy(() -> authority.root().check(timestamp, other))
        .hasMessageContaining("another signature");
    // Its certificates have the same names.
    var stranger = new Authority(dir.resolve("two"));
    for (String file : new String[] {"root.pem", "tsa.pem"}) {
      TimestampAuthorities trusted = TimestampAuthorities.read(stranger.file(file));
      assertThatThrownBy(() -> trusted.check(timestamp, imprint))
          .hasMessageContaining("not from an authority that was given");
    }
  }

  @Test
  void noChangedByteGivesAnotherTime() throws Exception {
    Timestamp timestamp = authority.stamp(seal);
    TimestampAuthorities root = authority.root();
    int length = timestamp.toBytes().length;
    int refused = 0;
    for (int at = 0; at < length; at++) {
      byte[] damaged = timestamp.toBytes();
      damaged[at] ^= 1;
      try {
        assertThat(root.check(Timestamp.parse(damaged), imprint)).isEqualTo(timestamp.time());
      } catch (MalformedException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(length * 9 / 10);
  }

  @Test
  void namesWhatIsWrongWithAReply() throws Exception {
    var request = TimestampRequest.of(imprint, new SecureRandom());
    byte[] toAnother = authority.reply(TimestampRequest.of(imprint, new SecureRandom()));
    assertThatThrownBy(() -> request.accept(toAnother)).hasMessageContaining("nonce");

    byte[] damaged = authority.reply(request);
    damaged[damaged.length - 1] ^= 1;
    assertThatThrownBy(() -> request.accept(damaged)).hasMessageContaining("damaged");

    authority.accept("sha512");
    byte[] refusal = authority.reply(request);
    assertThatThrownBy(() -> request.accept(refusal))
        .hasMessageContainingAll("refused", "not supported");

    assertThatThrownBy(() -> request.accept("<html>".getBytes(US_ASCII)))
        .hasMessageContaining("not one of RFC 3161");
    assertThatThrownBy(() -> request.accept(new byte[0])).isInstanceOf(MalformedException.class);
    assertThatThrownBy(() -> request.accept(new byte[Timestamp.MAX_BYTES + 1]))
        .hasMessageContaining("the limit is 65536");
    assertThatThrownBy(() -> TimestampAuthorities.read(authority.file("tsa.key")))
        .isInstanceOf(KeyFileException.class)
        .hasMessageContaining("not X.509");
  }

  @Test
  void deepNestingIsRefusedWithoutOverflowingTheStack() {
    byte[] nested = new byte[Timestamp.MAX_BYTES];
    for (int at = 0; at < nested.length; at += 2) {
      nested[at] = 0x30;
      nested[at + 1] = (byte) 0x80;
    }
    assertThatThrownBy(() -> Timestamp.parse(nested)).isInstanceOf(MalformedException.class);
    assertThatThrownBy(() -> TimestampRequest.of(imprint, new SecureRandom()).accept(nested))
        .isInstanceOf(MalformedException.class);
  }
}
