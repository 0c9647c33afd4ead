package org.splicesig.federation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.jcajce.JcaCertStore;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoGeneratorBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;
import org.bouncycastle.tsp.TSPAlgorithms;
import org.bouncycastle.tsp.TSPException;
import org.bouncycastle.tsp.TimeStampRequest;
import org.bouncycastle.tsp.TimeStampResponseGenerator;
import org.bouncycastle.tsp.TimeStampTokenGenerator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;
import org.splicesig.history.TimestampAuthorities;

/** The origin a will say that its key was stolen, and the holder b gets timestamps. */
@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class ClaimedTheftTest extends WithSeals {
  private static final String SCHEME = "SHA256withECDSA";
  private static final Instant THEFT = Instant.parse("2020-03-01T00:00:00Z");

  private volatile Instant now = THEFT.minusSeconds(60);
  private volatile boolean isDown;
  private X509Certificate certificate;
  private TimeStampResponseGenerator authority;
  private Node a;
  private Node b;
  private VerifyingKey old;

  @BeforeEach
  void startAll() throws Exception {
    KeyPair pair = KeyPairGenerator.getInstance("EC").generateKeyPair();
    var name = new X500Name("CN=authority");
    Date until = Date.from(THEFT.plusSeconds(3600));
    var purpose = new ExtendedKeyUsage(KeyPurposeId.id_kp_timeStamping);
    certificate =
        new JcaX509CertificateConverter()
            .getCertificate(
                new JcaX509v3CertificateBuilder(
                        name, BigInteger.ONE, Date.from(now), until, name, pair.getPublic())
                    .addExtension(Extension.extendedKeyUsage, true, purpose)
                    .build(new JcaContentSignerBuilder(SCHEME).build(pair.getPrivate())));
    var tokens =
        new TimeStampTokenGenerator(
            new JcaSimpleSignerInfoGeneratorBuilder().build(SCHEME, pair.getPrivate(), certificate),
            new JcaDigestCalculatorProviderBuilder()
                .build()
                .get(new AlgorithmIdentifier(TSPAlgorithms.SHA256)),
            new ASN1ObjectIdentifier("1.2.3.4"));
    tokens.addCertificates(new JcaCertStore(List.of(certificate)));
    authority = new TimeStampResponseGenerator(tokens, TSPAlgorithms.ALLOWED);

    a = start(builder("a").clock(() -> now));
    b = start(builder("b").keepErased().timestamps(this::stamp));
    join(a, b);
    list(a, "b");
    old = a.keys().signing();
  }

  private byte[] stamp(byte[] request) throws IOException {
    if (isDown) {
      throw new IOException("it is down");
    }
    try {
      return authority
          .generate(new TimeStampRequest(request), BigInteger.ONE, Date.from(now))
          .getEncoded();
    } catch (TSPException e) {
      throw new IOException(e);
    }
  }

  /** Has a send and seal the numbers in {@code [from, to)}, and waits for b's timestamp. */
  private void seal(int from, int to) {
    tell(a, from, to);
    get(a.seal());
    assertState(b, numbers(0, to));
    eventually(() -> isDown || b.history().unstamped() == 0);
  }

  /** Returns a's part in an audit that trusts its old key until the theft. */
  private AuditReport.Part prove(@Nullable KeyId key) throws IOException {
    var archive = new ByteArrayOutputStream();
    get(get(room(b).archive(CompletableFuture.completedFuture(true), key, THEFT)).writeTo(archive));
    AuditReport report =
        new Audit()
            .trust("a", old)
            .trust("a", a.keys().signing())
            .trust("b", b.keys().signing())
            .trustOnlyBefore(old.id(), THEFT, TimestampAuthorities.of(List.of(certificate)))
            .check(new ByteArrayInputStream(archive.toByteArray()));
    assertThat(report).isInstanceOf(AuditReport.Genuine.class);
    return ((AuditReport.Genuine) report).origins().get("a");
  }

  @ParameterizedTest(name = "after {0} messages")
  @ValueSource(ints = {1, 255, 300})
  void aLaterSealDoesNotWashAwayTheProofOfWhatItsOriginRegrets(int kept) throws Exception {
    seal(0, kept);
    Path without = backUp(a);
    seal(kept, kept + 1);
    now = THEFT;
    seal(kept + 1, kept + 2);
    tell(a, "unsealed");
    read(b, kept + 3);
    assertThat(prove(old.id()).messages()).isEqualTo(kept + 1);

    network.disconnect(url("a"));
    a = restore(a, without);
    a.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    pin(b, a);
    a.keys().revoke(old.id());
    tell(a, "instead");
    get(a.seal());
    network.reconnect(url("a"));
    eventually(() -> b.history().branches() > 0 && read(b, kept + 4).get(kept + 3).sealed());

    AuditReport.Part asItWas = prove(old.id());
    assertThat(asItWas.messages()).isEqualTo(kept + 1);
    assertThat(asItWas.erased()).isZero();
    assertThat(prove(null).branches()).isOne();
  }

  @Test
  void oneReplacedSealWaitsForAnAuthorityThatIsDownAndAPurgeDropsIt() {
    isDown = true;
    for (int i = 0; i < 4; i++) {
      seal(i, i + 1);
    }
    assertThat(query(b, "SELECT count FROM earlier")).containsExactly("1");

    b.peers().remove("a");
    b.peers().purge("a");
    eventually(() -> query(b, "SELECT 1 FROM earlier UNION ALL SELECT 1 FROM stamp").isEmpty());
  }
}
