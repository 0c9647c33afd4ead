package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessMalformed;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.kafka.SignedRecords;
import org.splicesig.kafka.UnboundRecords;

/** A record's headers, each given as a name, a length and a value, and then its key and value. */
final class KafkaHeadersTarget implements Target {
  private static final List<String> NAMES =
      List.of(
          SignedRecords.ORIGIN,
          SignedRecords.CONTEXT,
          SignedRecords.SIGNATURE,
          SignedRecords.COVERS,
          "other");
  private static final int NULL = 255;

  private static final SignedRecords READER =
      SignedRecords.inAnyContext().unbound(UnboundRecords.ALL);

  private final Samples samples = Samples.ofEveryMode();
  private final Judge judge = new Judge(samples);

  KafkaHeadersTarget() throws MalformedException {}

  @Override
  public List<byte[]> seeds() {
    return samples.messages.stream()
        .filter(signed -> signed.signatureLength() < NULL)
        .flatMap(signed -> Stream.of(seed(signed, false), seed(signed, true)))
        .toList();
  }

  private static byte[] seed(SignedMessage signed, boolean bound) {
    return Bytes.concat(
        new byte[] {(byte) (bound ? 4 : 3)},
        header(0, signed.origin().getBytes(UTF_8)),
        header(1, signed.message().context().getBytes(UTF_8)),
        header(2, signed.signature()),
        bound ? header(3, "key,value".getBytes(UTF_8)) : new byte[0],
        new byte[] {1, 'k'},
        signed.message().bytes().orElseThrow());
  }

  private static byte[] header(int name, byte[] value) {
    return Input.seed(value, name, value.length);
  }

  @Override
  public boolean run(Input input) throws IOException, MalformedException {
    List<Header> headers = new ArrayList<>();
    for (int count = input.below(6); count > 0; count--) {
      headers.add(new RecordHeader(input.pick(NAMES), bytesOrNull(input)));
    }
    byte[] key = bytesOrNull(input);
    byte[] value = input.isEmpty() ? null : input.rest();
    SignedMessage signed = unlessMalformed(() -> READER.read(headers, key, value)).orElse(null);
    if (signed == null) {
      return false;
    }
    byte[] context = new RecordHeaders(headers).lastHeader(SignedRecords.CONTEXT).value();
    if (headers.stream().anyMatch(header -> header.key().equals(SignedRecords.COVERS))) {
      byte[] parts = Bytes.concat(framed(context), framed(key), framed(value));
      requireEqual(
          Message.of(parts, "splicesig/kafka-record"),
          signed.message(),
          "a bound record's message");
      require(!judge.judge(signed).isValid(), "no sample was signed as a bound record");
      return true;
    }
    requireEqual(
        context, signed.message().context().getBytes(UTF_8), "the context is the header's bytes");
    require(!signed.message().context().startsWith("splicesig/"), "it is not reserved");
    if (judge.judge(signed).isValid()) {
      require(
          value != null && signed.message().equals(Message.of(value, signed.message().context())),
          "a valid record has the value that was signed");
    }
    return true;
  }

  private static byte @Nullable [] bytesOrNull(Input input) {
    int length = input.below(256);
    return length == NULL ? null : input.take(length);
  }

  private static byte[] framed(byte @Nullable [] part) {
    return part == null ? Ints.toByteArray(-1) : Bytes.concat(Ints.toByteArray(part.length), part);
  }
}
