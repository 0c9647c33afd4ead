package org.splicesig.fuzz;

import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessMalformed;

import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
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
import org.bouncycastle.tsp.TimeStampRequest;
import org.bouncycastle.tsp.TimeStampResponseGenerator;
import org.bouncycastle.tsp.TimeStampTokenGenerator;
import org.splicesig.history.Timestamp;
import org.splicesig.history.TimestampAuthorities;
import org.splicesig.history.TimestampRequest;
import org.splicesig.sim.internal.cost.SeededRandom;

/**
 * An authority's reply and its token. The authority signed one time, and no input gives another.
 */
public final class TimestampTarget implements Target {
  private static final String SCHEME = "SHA256withRSA";
  private static final byte[] IMPRINT = new byte[32];

  private final TimestampRequest request = TimestampRequest.of(IMPRINT, new SeededRandom(1));
  private final TimestampAuthorities authorities;
  private final byte[] reply;

  TimestampTarget() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(1024, new SeededRandom(1));
    KeyPair keys = generator.generateKeyPair();
    X509Certificate certificate = certify(keys);
    authorities = TimestampAuthorities.of(List.of(certificate));
    var tokens =
        new TimeStampTokenGenerator(
            new JcaSimpleSignerInfoGeneratorBuilder().build(SCHEME, keys.getPrivate(), certificate),
            new JcaDigestCalculatorProviderBuilder()
                .build()
                .get(new AlgorithmIdentifier(TSPAlgorithms.SHA256)),
            new ASN1ObjectIdentifier("1.2.3.4"));
    tokens.addCertificates(new JcaCertStore(List.of(certificate)));
    reply =
        new TimeStampResponseGenerator(tokens, TSPAlgorithms.ALLOWED)
            .generate(
                new TimeStampRequest(request.toBytes()),
                BigInteger.ONE,
                Date.from(SampleHistory.TIME))
            .getEncoded();
  }

  private static X509Certificate certify(KeyPair keys) throws Exception {
    var name = new X500Name("CN=authority");
    Date until = Date.from(Instant.parse("2200-01-01T00:00:00Z"));
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    name, BigInteger.ONE, Date.from(Instant.EPOCH), until, name, keys.getPublic())
                .addExtension(
                    Extension.extendedKeyUsage,
                    true,
                    new ExtendedKeyUsage(KeyPurposeId.id_kp_timeStamping))
                .build(new JcaContentSignerBuilder(SCHEME).build(keys.getPrivate())));
  }

  @Override
  public List<byte[]> seeds() throws Exception {
    return List.of(Input.seed(reply, 0), Input.seed(request.accept(reply).toBytes(), 1));
  }

  @Override
  public boolean run(Input input) throws IOException {
    boolean isReply = input.below(2) == 0;
    byte[] bytes = input.rest();
    Optional<Instant> time =
        unlessMalformed(
            () ->
                authorities.check(
                    isReply ? request.accept(bytes) : Timestamp.parse(bytes), IMPRINT));
    time.ifPresent(each -> requireEqual(SampleHistory.TIME, each, "the time is the authority's"));
    return time.isPresent();
  }
}
