package org.splicesig.benchmarks;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.SignatureException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Ed25519 on each message with Amazon Corretto's native provider, its key set up once. */
@State(Scope.Thread)
@Warmup(iterations = 1, time = 1)
public class PeerBenchmark {
  /** How many signatures one call of {@link #peerVerify} checks. */
  public static final int CHECKS = Workload.BATCH;

  private final byte[][] messages = Workload.messages();
  private final byte[][] signatures = new byte[messages.length][];
  private final Signature signer;
  private final Signature verifier;

  public PeerBenchmark() {
    AmazonCorrettoCryptoProvider provider = AmazonCorrettoCryptoProvider.INSTANCE;
    provider.assertHealthy();
    try {
      KeyPair keys = KeyPairGenerator.getInstance("Ed25519", provider).generateKeyPair();
      signer = Signature.getInstance("Ed25519", provider);
      signer.initSign(keys.getPrivate());
      verifier = Signature.getInstance("Ed25519", provider);
      verifier.initVerify(keys.getPublic());
      for (int i = 0; i < messages.length; i++) {
        signer.update(messages[i]);
        signatures[i] = signer.sign();
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("the peer has no Ed25519 here", e);
    }
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void peerSign(Blackhole sink) throws SignatureException {
    for (byte[] message : messages) {
      signer.update(message);
      sink.consume(signer.sign());
    }
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void peerVerify() throws SignatureException {
    for (int i = 0; i < messages.length; i++) {
      verifier.update(messages[i]);
      if (!verifier.verify(signatures[i])) {
        throw new IllegalStateException("the peer refused its own signature");
      }
    }
  }
}
