package org.splicesig.history;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import org.bouncycastle.tsp.TSPAlgorithms;
import org.bouncycastle.tsp.TimeStampRequest;
import org.bouncycastle.tsp.TimeStampRequestGenerator;
import org.bouncycastle.tsp.TimeStampResponse;
import org.splicesig.MalformedException;

/**
 * One request to an RFC 3161 authority. Sending it is the caller's job. Immutable.
 *
 * <pre>{@code
 * var request = TimestampRequest.of(Timestamp.imprint(seal), random);
 * byte[] reply = post(url, TimestampRequest.MEDIA_TYPE, request.toBytes());
 * Timestamp timestamp = request.accept(reply);
 * }</pre>
 */
public final class TimestampRequest {
  /** The request's {@code Content-Type} over HTTP. */
  public static final String MEDIA_TYPE = "application/timestamp-query";

  private static final int NONCE_BITS = 64;
  private static final int MAX_QUOTED = 200;

  private final TimeStampRequest request;

  private TimestampRequest(TimeStampRequest request) {
    this.request = request;
  }

  /** Makes one with a new nonce, which asks for the authority's certificate too. */
  public static TimestampRequest of(byte[] imprint, SecureRandom random) {
    TimestampLibrary.require();
    Sequence.requireHash(imprint);
    var generator = new TimeStampRequestGenerator();
    generator.setCertReq(true);
    BigInteger nonce = new BigInteger(NONCE_BITS, random);
    return new TimestampRequest(generator.generate(TSPAlgorithms.SHA256, imprint.clone(), nonce));
  }

  /** Returns the request's DER. */
  public byte[] toBytes() {
    try {
      return request.getEncoded();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Returns the token of a reply that answers this request, and is signed by the certificate in it.
   * Whether that is an authority to trust is for an auditor to say.
   *
   * @throws MalformedException if the reply is a refusal, or anything else
   */
  public Timestamp accept(byte[] reply) throws MalformedException {
    Timestamp.requireShort(reply);
    byte[] token;
    try {
      var response = new TimeStampResponse(reply);
      if (response.getTimeStampToken() == null) {
        throw new MalformedException("the authority refused: " + describe(response));
      }
      requireAnswer(response);
      token = response.getTimeStampToken().getEncoded();
    } catch (MalformedException e) {
      throw e;
    } catch (Exception e) {
      throw new MalformedException("the reply is not one of RFC 3161");
    }
    Timestamp timestamp = Timestamp.parse(token);
    timestamp.signerAmong(timestamp.certificates());
    return timestamp;
  }

  private void requireAnswer(TimeStampResponse response) throws MalformedException {
    try {
      response.validate(request);
    } catch (Exception e) {
      throw new MalformedException("the reply does not answer the request: " + e.getMessage());
    }
  }

  /** The authority's words may go to a log. */
  private static String describe(TimeStampResponse refusal) {
    String words = refusal.getStatusString();
    if (words == null) {
      return "status " + refusal.getStatus();
    }
    String start = words.substring(0, Math.min(words.length(), MAX_QUOTED));
    return CharMatcher.inRange(' ', '~').negate().replaceFrom(start, '?');
  }
}
