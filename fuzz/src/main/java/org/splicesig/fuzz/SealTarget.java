package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessMalformed;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.splicesig.SignedMessage;
import org.splicesig.Verifier;
import org.splicesig.history.Seal;
import org.splicesig.history.SealedBlock;
import org.splicesig.history.Sequence;

/** A seal's text, its signature as the source of other signatures, and a stored sequence. */
public final class SealTarget implements Target {
  private static final Pattern FIVE_LINES =
      Pattern.compile(
          """
          [A-Za-z0-9+/]{0,340}={0,2}
          (\\*|[a-z0-9._:-]{1,255})
          [1-9]\\d{0,17}
          [A-Za-z0-9+/]{43}=
          \\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ
          """);

  private final SampleHistory history = new SampleHistory(1);
  private final SignedMessage genuine = history.seal(5);

  @Override
  public List<byte[]> seeds() {
    var sequence = new Sequence();
    history.hashes(5).forEach(sequence::append);
    return List.of(
        Input.seed(genuine.message().bytes().orElseThrow(), 0),
        Input.seed(Seal.of("", "b.example:1", sequence, SampleHistory.TIME).toBytes(), 0),
        Input.seed(genuine.signature(), 1),
        Input.seed(sequence.toBytes(), 2));
  }

  @Override
  public boolean run(Input input) throws IOException {
    return switch (input.below(3)) {
      case 0 -> text(input.rest());
      case 1 -> signature(input.rest());
      default -> sequence(input.rest());
    };
  }

  private static boolean text(byte[] text) throws IOException {
    Optional<Seal> seal = unlessMalformed(() -> Seal.parse(text));
    if (seal.isPresent()) {
      byte[] again = seal.get().toBytes();
      requireEqual(again, Arrays.copyOf(text, again.length), "a seal has one spelling");
      require(FIVE_LINES.matcher(new String(again, ISO_8859_1)).matches(), "it has five lines");
    }
    return seal.isPresent();
  }

  private boolean signature(byte[] signature) throws IOException {
    SignedMessage seal = SignedMessage.of(Samples.ORIGIN, genuine.message(), signature);
    Optional<SealedBlock> block = unlessMalformed(() -> SealedBlock.of(seal, history.hashes(5)));
    Verifier verifier = Verifier.of(Samples.TRUSTED);
    for (int i = 0; block.isPresent() && i < history.messages.size(); i++) {
      requireEqual(
          verifier.verify(seal).name(),
          verifier.verify(block.get().cut(i, history.messages.get(i))).name(),
          "what is cut has its seal's verdict");
    }
    return block.isPresent();
  }

  private static boolean sequence(byte[] stored) throws IOException {
    Optional<Sequence> read = unlessMalformed(() -> Sequence.fromBytes(stored));
    read.ifPresent(
        sequence -> {
          requireEqual(stored, sequence.toBytes(), "a sequence has one stored form");
          byte[] root = sequence.root();
          sequence.append(new byte[32]);
          require(!Arrays.equals(root, sequence.root()), "a leaf changes the root");
        });
    return read.isPresent();
  }
}
