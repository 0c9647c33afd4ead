package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Set;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.splicesig.KeyFileException;
import org.splicesig.MalformedException;
import org.splicesig.internal.keys.KeyFiles;

/**
 * The certificates whose timestamps an auditor believes: authorities' own, or their issuers'. Safe
 * for any thread.
 *
 * <p>Certificates are judged as of the token's time, so a token outlives them. Nothing is fetched,
 * and so nothing shows that one was revoked.
 */
public final class TimestampAuthorities {
  private static final int MAX_FILE_BYTES = 1 << 20;

  /** Bounds the search for a chain, among certificates that are anybody's. */
  private static final int MAX_CARRIED = 10;

  private final List<X509CertificateHolder> trusted = new ArrayList<>();
  private final Set<TrustAnchor> anchors;

  private TimestampAuthorities(Collection<X509Certificate> certificates) {
    TimestampLibrary.require();
    checkArgument(!certificates.isEmpty(), "there is no certificate");
    for (X509Certificate certificate : certificates) {
      try {
        trusted.add(new X509CertificateHolder(certificate.getEncoded()));
      } catch (IOException | CertificateException e) {
        throw new IllegalArgumentException("a certificate cannot be read", e);
      }
    }
    anchors =
        certificates.stream().map(one -> new TrustAnchor(one, null)).collect(toUnmodifiableSet());
  }

  /** Trusts one or more certificates. */
  public static TimestampAuthorities of(Collection<X509Certificate> certificates) {
    return new TimestampAuthorities(certificates);
  }

  /** Trusts every certificate in a file of PEM or DER, of up to 1 MiB. */
  public static TimestampAuthorities read(Path file) throws KeyFileException {
    byte[] bytes = KeyFiles.readStart(file, MAX_FILE_BYTES + 1);
    if (bytes.length > MAX_FILE_BYTES) {
      throw new KeyFileException(file, "too large for certificates: the limit is 1 MiB", null);
    }
    try {
      return of(
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(bytes))
              .stream()
              .map(X509Certificate.class::cast)
              .toList());
    } catch (CertificateException | IllegalArgumentException e) {
      throw new KeyFileException(file, "not X.509 certificates, in DER or in PEM as ASCII", e);
    }
  }

  /**
   * Returns the time by which, on the word of one of these authorities, the imprint existed.
   *
   * @throws MalformedException with the reason, if the token does not show that
   */
  public Instant check(Timestamp timestamp, byte[] imprint) throws MalformedException {
    if (!timestamp.covers(imprint)) {
      throw new MalformedException("the timestamp is for another signature");
    }
    if (timestamp.certificates().size() > MAX_CARRIED) {
      throw new MalformedException("the timestamp has more than " + MAX_CARRIED + " certificates");
    }
    List<X509CertificateHolder> candidates = new ArrayList<>(timestamp.certificates());
    candidates.addAll(trusted);
    X509CertificateHolder signer = timestamp.signerAmong(candidates);
    if (!trusted.contains(signer)) {
      requireChain(signer, timestamp);
    }
    return timestamp.time();
  }

  private void requireChain(X509CertificateHolder signer, Timestamp timestamp)
      throws MalformedException {
    var converter = new JcaX509CertificateConverter();
    try {
      List<X509Certificate> carried = new ArrayList<>();
      for (X509CertificateHolder certificate : timestamp.certificates()) {
        carried.add(converter.getCertificate(certificate));
      }
      var target = new X509CertSelector();
      target.setCertificate(converter.getCertificate(signer));
      var search = new PKIXBuilderParameters(anchors, target);
      search.addCertStore(
          CertStore.getInstance("Collection", new CollectionCertStoreParameters(carried)));
      search.setDate(Date.from(timestamp.time()));
      search.setRevocationEnabled(false);
      CertPathBuilder.getInstance("PKIX").build(search);
    } catch (GeneralSecurityException e) {
      throw new MalformedException("the timestamp is not from an authority that was given");
    }
  }
}
