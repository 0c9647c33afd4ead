package org.splicesig.federation.internal.link.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.splicesig.Bundle;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.internal.wire.Frames;

/** The frames of one link between two gateways of the first release, which must never change. */
class RecordedLinkTest {
  private static final Path SAMPLE =
      Path.of(System.getProperty("splicesig.root"), "src/samples/format-1");

  private final List<Frame> frames = new ArrayList<>();
  private final TrustedKeys keys = TrustedKeys.empty();
  private final Verifier verifier = Verifier.of(keys);

  @BeforeEach
  void decode() throws Exception {
    for (String line : Files.readAllLines(SAMPLE.resolve("link.txt"))) {
      ByteString bytes =
          ByteString.copyFrom(Base64.getDecoder().decode(line.substring(line.indexOf(' ') + 1)));
      frames.add(Frames.decode(bytes));
      assertThat(Frames.encode(Iterables.getLast(frames))).isEqualTo(bytes);
    }
    for (String origin : List.of("a.example", "b.example")) {
      keys.add(origin, VerifyingKey.read(SAMPLE.resolve(origin).resolve("signing.pub")));
    }
  }

  private <T> List<T> all(Class<T> kind) {
    return frames.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  @Test
  void eachSideIsProvenByTheHandshake() {
    Frame.Hello hello = all(Frame.Hello.class).get(0);
    var handshake =
        new Handshake(
            hello.dialler(),
            hello.dialled(),
            hello.nonce(),
            all(Frame.Challenge.class).get(0).nonce());

    assertThat(hello.version()).isEqualTo(1);
    for (Handshake.Role role : Handshake.Role.values()) {
      Frame.Proof proof = all(Frame.Proof.class).get(role == Handshake.Role.DIALLER ? 0 : 1);
      SignedMessage signed =
          SignedMessage.of(
              proof.keys().origin(), handshake.message(role), proof.signature().toByteArray());
      assertThat(verifier.verify(signed).name()).isEqualTo("valid");
    }
    assertThat(all(Frame.Proof.class).get(1).trusted()).hasSize(2);
  }

  @Test
  void theDocumentsNameTheKeysUnderWhichEveryBatchIsValid() throws Exception {
    for (Frame.Keys document :
        List.of(all(Frame.Proof.class).get(0).keys(), all(Frame.Keys.class).get(0))) {
      for (SignedMessage endorsement : document.endorsements()) {
        keys.add(
            document.origin(), VerifyingKey.decode(endorsement.message().bytes().orElseThrow()));
      }
      assertThat(document.revocations())
          .singleElement()
          .matches(it -> verifier.verify(it).isValid());
    }
    List<String> read = new ArrayList<>();
    for (Frame.Batch batch : all(Frame.Batch.class)) {
      Bundle bundle = Bundles.decode(batch.bundle());
      assertThat(verifier.verify(bundle).name()).isEqualTo("valid");
      bundle
          .messages()
          .forEach(
              it -> read.add(it.context() + ": " + new String(it.bytes().orElseThrow(), UTF_8)));
    }

    assertThat(read)
        .containsExactly(
            "room-1: a, once",
            "room-4: c, superseded",
            "room-5: a, revoked key",
            "room-5: a, retired key",
            "room-5: a, current key",
            "hall: a, elsewhere");
  }

  @Test
  void theGapTheRefusalAndTheEndAreUnderstood() {
    Frame.Ack last = Iterables.getLast(all(Frame.Ack.class));

    assertThat(all(Frame.Gap.class)).hasSize(1);
    assertThat(last.id()).isEqualTo(Iterables.getLast(all(Frame.Batch.class)).id());
    assertThat(last.refusals()).as("it does not say which").isNull();
    assertThat(last.refused()).isEqualTo(1);
    assertThat(last.reason()).contains("prefixes");
    assertThat(all(Frame.Goodbye.class).get(0).reason()).contains("shutting down");
  }
}
