package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessMalformed;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.wire.Erasure;

/** The text of an origin's word that some of its messages are to be erased. */
final class ErasureTarget implements Target {
  private static final Pattern NAME_AND_LEAVES =
      Pattern.compile("[A-Za-z0-9+/]{0,340}={0,2}\n(?:[A-Za-z0-9+/]{43}=\n)++");

  @Override
  public List<byte[]> seeds() {
    List<MessageId> ids =
        new SampleHistory(1)
            .hashes(3).stream().map(leaf -> MessageId.of(Samples.ORIGIN, leaf)).toList();
    return List.of(new Erasure(SampleHistory.ROOM, ids).toMessage().bytes().orElseThrow());
  }

  @Override
  public boolean run(Input input) throws IOException {
    ByteString text = ByteString.copyFrom(input.rest());
    Optional<Erasure> erasure = unlessMalformed(() -> Erasure.parse(Samples.ORIGIN, text));
    if (erasure.isPresent()) {
      String lines = text.toString(ISO_8859_1);
      require(NAME_AND_LEAVES.matcher(lines).matches(), "it has a name, and then leaves");
      requireEqual(
          lines.lines().count() - 1, (long) erasure.get().messages().size(), "no leaf is lost");
    }
    return erasure.isPresent();
  }
}
