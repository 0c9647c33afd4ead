package org.splicesig.fuzz;

import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.requireOneLine;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.wire.Bundles;

/**
 * A bundle as a link carries it, or as the gateway stores it: a piece that lacks its root's
 * signature.
 */
final class BundleTarget implements Target {
  private final Samples samples = Samples.ofEveryMode();
  private final Judge judge = new Judge(samples);

  BundleTarget() throws MalformedException {}

  @Override
  public List<byte[]> seeds() throws MalformedException {
    List<byte[]> seeds = new ArrayList<>();
    for (int i = 0; i < samples.bundles.size(); i++) {
      Bundle bundle = samples.bundles.get(i);
      int[] all = IntStream.range(0, bundle.messages().size()).toArray();
      byte[] proof = SignatureParts.of(Cutter.of(bundle).withoutSplices().bundle(all)).proof();
      Bundle bare = Bundle.of(bundle.origin(), bundle.messages(), proof);
      seeds.add(Input.seed(Bundles.encode(bundle).toByteArray(), 0));
      seeds.add(Input.seed(Bundles.encode(bare).toByteArray(), 1, i));
    }
    return seeds;
  }

  @Override
  public boolean run(Input input) throws Exception {
    boolean stored = input.below(2) == 1;
    byte[] root = stored ? input.pick(samples.bundles).inspect().rootSignature() : new byte[0];
    ByteString bytes = ByteString.copyFrom(input.rest());
    Bundle bundle;
    try {
      bundle =
          stored ? new Piece("", 1, bytes).under(ByteString.copyFrom(root)) : Bundles.decode(bytes);
    } catch (MalformedException e) {
      requireOneLine(e.reason());
      return false;
    }
    if (!stored) {
      compareWithProtoc(bytes, bundle);
    }
    requireEqual(bundle, Bundles.decode(Bundles.encode(bundle)), "a bundle's round trip");
    Verdict verdict = judge.judge(bundle);
    if (verdict instanceof Verdict.Malformed) {
      return false;
    }
    List<SignedMessage> parts = bundle.split();
    requireEqual(bundle.messages(), Lists.transform(parts, SignedMessage::message), "the parts");
    int index = bytes.size() % parts.size();
    requireEqual(parts.get(index), bundle.cut(index), "cut agrees with split");
    requireEqual(verdict.name(), judge.judge(parts.get(index)).name(), "a part's verdict");
    return true;
  }

  private static void compareWithProtoc(ByteString bytes, Bundle actual) {
    org.splicesig.proto.v1.Bundle expected;
    try {
      expected = org.splicesig.proto.v1.Bundle.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      // Protoc also refuses a string that is not UTF-8 when a later one takes its place.
      require(String.valueOf(e.getMessage()).contains("UTF-8"), "protoc reads what we read");
      return;
    }
    List<Message> messages = new ArrayList<>();
    String conversation = "";
    for (var entry : expected.getMessagesList()) {
      conversation = entry.hasConversation() ? entry.getConversation() : conversation;
      messages.add(Message.of(entry.getData().toByteArray(), conversation));
    }
    requireEqual(
        Bundle.of(expected.getOrigin(), messages, expected.getSignature().toByteArray()),
        actual,
        "protoc reads the same bundle");
  }
}
