package org.splicesig.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.SignedMessage;
import org.splicesig.kafka.internal.ContextRule;
import org.splicesig.kafka.internal.RecordClaim;
import org.splicesig.kafka.internal.RecordPolicy;

/**
 * Reads the signed message of a record, for consumers that check records themselves. Immutable.
 *
 * <pre>{@code
 * SignedRecords orders = SignedRecords.inContext("orders");
 * Verdict verdict = verifier.verify(orders.read(record.headers(), record.key(), record.value()));
 * }</pre>
 *
 * <p>The signature of a <b>bound</b> record covers its key and value, the context and the origin.
 * Null and empty differ, for both key and value. That of an {@linkplain UnboundRecords unbound}
 * record leaves out the key. Neither covers the timestamp, partition, offset or other headers.
 */
// Only callers of read() meet Kafka's types, and they have the module already.
@SuppressWarnings("exports")
public final class SignedRecords {
  /** The header with the origin, in ASCII. */
  public static final String ORIGIN = "splicesig-origin";

  /** The header with the context, in UTF-8. */
  public static final String CONTEXT = "splicesig-context";

  /** The header with the signature, in the bytes of format 1. */
  public static final String SIGNATURE = "splicesig-signature";

  /**
   * The header that marks a bound record, with the value {@code key,value}. Adding or removing it
   * makes the signature fail.
   */
  public static final String COVERS = "splicesig-covers";

  /**
   * On a record whose timestamp was so old that the topic would soon have deleted it: that
   * timestamp, in decimal milliseconds since 1970. It is not signed.
   */
  public static final String TIMESTAMP = "splicesig-timestamp";

  /**
   * On a rejected record: the name of its verdict, or {@code refused} if the output would not take
   * it.
   */
  public static final String VERDICT = "splicesig-verdict";

  /** On a rejected record: one line for a person. Its wording may change. */
  public static final String REASON = "splicesig-reason";

  /** On a rejected record: where it was read, as {@code topic/partition/offset}. */
  public static final String SOURCE = "splicesig-source";

  /** On a note that stands for a record which the rejected topic would not take either: why. */
  public static final String OMITTED = "splicesig-omitted";

  private final RecordPolicy policy;

  private SignedRecords(RecordPolicy policy) {
    this.policy = policy;
  }

  /**
   * Returns a reader of records that were signed for {@code context}. A signer's default is the
   * name of its input topic.
   *
   * @throws IllegalArgumentException if it has over 255 bytes, or starts with {@code splicesig/}
   */
  public static SignedRecords inContext(String context) {
    return new SignedRecords(new RecordPolicy(ContextRule.require(context), UnboundRecords.VALUES));
  }

  /**
   * Returns a reader that also takes records which were signed for another topic. After a valid
   * verdict the header {@link #CONTEXT} is authentic, and is yours to judge.
   */
  public static SignedRecords inAnyContext() {
    return new SignedRecords(new RecordPolicy(null, UnboundRecords.VALUES));
  }

  /** Returns a reader like this that takes these unbound records, and no others. */
  public SignedRecords unbound(UnboundRecords taken) {
    return new SignedRecords(new RecordPolicy(policy.context(), requireNonNull(taken)));
  }

  /**
   * Returns what a record claims, for any verifier. Nothing is authentic before a valid verdict,
   * and the origin is then yours to judge. The message is the one that was signed: it holds a
   * digest, and for a bound record its own context is {@code splicesig/kafka-record}.
   *
   * @throws MalformedException if a header is missing, repeated or has a value that it may not, the
   *     context is another, or the record is unbound and this reader does not take it
   */
  public SignedMessage read(
      Iterable<Header> headers, byte @Nullable [] key, byte @Nullable [] value)
      throws MalformedException {
    RecordClaim claim = RecordClaim.read(headers, key, value);
    Optional<String> objection = policy.objection(claim);
    if (objection.isPresent()) {
      throw new MalformedException(objection.get());
    }
    return claim.signed();
  }
}
