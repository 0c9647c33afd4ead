package org.splicesig.schemes.flow;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.schemes.flow.Flows.KEY;
import static org.splicesig.schemes.flow.Flows.NOW;
import static org.splicesig.schemes.flow.Flows.ORIGIN;
import static org.splicesig.schemes.flow.Flows.outcome;
import static org.splicesig.schemes.flow.Flows.payloads;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.Verifier;

/** Reads datagrams as docs/flows.md describes them, with none of the product's arithmetic. */
class FlowEncodingTest {
  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static byte[] sha256(byte[]... parts) {
    return Hashing.sha256().hashBytes(Bytes.concat(parts)).asBytes();
  }

  /** Checks the header, and returns the context that it stands for. */
  private static String readHeader(ByteBuffer in, int degree, long first, byte[] payload) {
    assertThat(take(in, 4)).containsExactly('S', 'S', 'F', 1);
    assertThat((int) in.getChar()).isEqualTo(degree);
    long flow = in.getLong();
    assertThat(in.getLong()).isEqualTo(first);
    assertThat(in.getLong()).isEqualTo(NOW.toEpochMilli());
    assertThat(take(in, in.getChar())).isEqualTo(payload);
    return "splicesig/flow/%016x/%016x/%016x".formatted(flow, first, NOW.toEpochMilli());
  }

  /** Splits from the top, at the largest power of the degree below the number of leaves. */
  private static List<List<byte[]>> children(List<byte[]> leaves, int degree) {
    int span = 1;
    while (degree != 0 && span * degree < leaves.size()) {
      span *= degree;
    }
    return Lists.partition(leaves, span);
  }

  private static byte[] root(List<byte[]> leaves, int degree) {
    if (leaves.size() == 1) {
      return leaves.get(0);
    }
    byte[][] children =
        children(leaves, degree).stream().map(child -> root(child, degree)).toArray(byte[][]::new);
    return sha256(new byte[] {2}, Bytes.concat(children));
  }

  private static byte[] stubs(List<byte[]> leaves, int degree, byte[] leaf) {
    if (!leaves.contains(leaf)) {
      return root(leaves, degree);
    }
    return leaves.size() == 1
        ? new byte[0]
        : Bytes.concat(
            children(leaves, degree).stream()
                .map(child -> stubs(child, degree, leaf))
                .toArray(byte[][]::new));
  }

  @Test
  void degreeTwoPassesTheStandaloneVerifier() {
    FlowSigner signer = Flows.signer("2").build();
    FlowVerifier flow = Flows.verifier();
    Verifier standalone = Verifier.of(Flows.trusted(KEY));
    long first = 0;
    for (int size = 1; size <= 35; first += size++) {
      List<byte[]> datagrams = signer.sign(payloads(size), NOW);
      for (int i = 0; i < size; i++) {
        ByteBuffer in = ByteBuffer.wrap(datagrams.get(i));
        Message message = Message.of(Flows.payload(i), readHeader(in, 2, first, Flows.payload(i)));
        SignedMessage signed = SignedMessage.of(ORIGIN, message, take(in, in.remaining()));
        assertThat(standalone.verify(signed).name()).isEqualTo("valid");

        var packet = (Arrival.Accepted) flow.verify(datagrams.get(i));
        assertThat(packet.evidence()).contains(signed);
        assertThat(packet.sequence()).isEqualTo(first + i);
        assertThat(packet.signedAt()).isEqualTo(NOW);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 3", "4, 4", "7, 7", "65535, 65535", "star, 0"})
  void otherDegreesAreAsDocumented(String name, int degree) {
    FlowSigner signer = Flows.signer(name).build();
    long first = 0;
    for (int size = 1; size <= 29; first += size++) {
      List<byte[]> leaves = new ArrayList<>();
      List<ByteBuffer> rests = new ArrayList<>();
      byte[] treeId = {};
      for (byte[] datagram : signer.sign(payloads(size), NOW)) {
        int index = leaves.size();
        ByteBuffer in = ByteBuffer.wrap(datagram);
        byte[] context = readHeader(in, degree, first, Flows.payload(index)).getBytes(US_ASCII);
        assertThat(in.getLong()).isEqualTo(KEY.verifyingKey().id().value());
        treeId = take(in, 16);
        assertThat(List.of(in.getInt(), in.getInt())).containsExactly(size, index);
        leaves.add(sha256(new byte[] {0}, take(in, 16), sha256(Flows.payload(index)), context));
        rests.add(in);
      }
      String checkpoint =
          "a.example/splicesig/flow/v1/%s/%s\n%d\n%s\n"
              .formatted(
                  name,
                  HexFormat.of().formatHex(treeId),
                  size,
                  Base64.getEncoder().encodeToString(root(leaves, degree)));
      // Ed25519 is deterministic.
      byte[] rootSignature =
          KEY.signer().sign(checkpoint.getBytes(US_ASCII)).toCompletableFuture().join();
      for (int i = 0; i < size; i++) {
        assertThat(take(rests.get(i), rests.get(i).remaining()))
            .isEqualTo(Bytes.concat(stubs(leaves, degree, leaves.get(i)), rootSignature));
      }
    }
  }

  /** A block of one has the same root at every degree, so only the checkpoint tells them apart. */
  @Test
  void aSignatureDoesNotPassAtAnotherDegree() {
    byte[] wide = Flows.signer("3").build().sign(List.of(new byte[0]), NOW).get(0);
    assertThat(((Arrival.Accepted) Flows.verifier().verify(wide)).evidence()).isEmpty();
    for (int degree : new int[] {0, 4}) {
      byte[] relabelled = ByteBuffer.wrap(wide.clone()).putChar(4, (char) degree).array();
      assertThat(outcome(Flows.verifier().verify(relabelled))).isEqualTo("invalid");
    }

    ByteBuffer in = ByteBuffer.wrap(wide.clone()).putChar(4, (char) 2);
    ByteBuffer binary = ByteBuffer.allocate(200).put(take(in, 32));
    binary.put(new byte[] {0x08, 1, 0x12, 8}).put(take(in, 8));
    binary.put(new byte[] {0x1a, 16}).put(take(in, 16));
    binary.put(new byte[] {0x20, (byte) in.getInt(), 0x2a, 1, (byte) in.getInt()});
    binary.put(new byte[] {0x32, 16}).put(take(in, 16));
    binary.put(new byte[] {0x4a, 64}).put(take(in, 64));
    byte[] asFormat1 = Arrays.copyOf(binary.array(), binary.position());
    assertThat(outcome(Flows.verifier().verify(asFormat1))).isEqualTo("invalid");
  }

  @ParameterizedTest
  @CsvSource({
    "splicesig/flow/0000000000000007/0000000000000000/0000000000000000, x",
    "room-7, invalid"
  })
  void aMessageOfFormatOneIsAPacketOnlyInTheFlowsContext(String context, String expected) {
    byte[] signature;
    try (SignQueue queue = MerkleSigner.builder(ORIGIN, KEY).start()) {
      signature =
          queue
              .submit(Message.of(new byte[] {'x'}, context))
              .toCompletableFuture()
              .join()
              .signature();
    }
    ByteBuffer datagram = ByteBuffer.allocate(33 + signature.length);
    datagram.putInt(0x53534601).putChar((char) 2).putLong(7).putLong(0).putLong(0);
    datagram.putChar((char) 1).put((byte) 'x').put(signature);
    assertThat(
            outcome(
                Flows.verifier(Flows.trusted(KEY))
                    .wallClock(() -> Instant.EPOCH)
                    .build()
                    .verify(datagram.array())))
        .isEqualTo(expected);
  }
}
