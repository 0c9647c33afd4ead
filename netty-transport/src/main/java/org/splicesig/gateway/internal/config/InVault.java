package org.splicesig.gateway.internal.config;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.kms.VaultKey;

/** A key in the Transit engine of Vault or OpenBao. The public key chooses its version. */
record InVault(
    URI url,
    String name,
    Optional<String> mount,
    Optional<String> namespace,
    Optional<Path> tokenFile,
    Optional<Path> trust,
    boolean allowPlainHttp,
    double callsPerSecond)
    implements KeySource {
  private static final String PATH = "a path in Vault, such as \"team/a\"";

  static InVault read(Section key, double callsPerSecond) throws IOException {
    URI url =
        key.required(
            "url",
            KeySettings.URL,
            text -> KeySettings.acceptedBy(at -> VaultKey.builder(at, "trial"), URI.create(text)));
    VaultKey trial = VaultKey.builder(url, "trial");
    return new InVault(
        url,
        key.required(
            "name",
            "a key's name: letters, digits and _, with - or . between them",
            text -> KeySettings.acceptedBy(name -> VaultKey.builder(url, name), text)),
        key.optional("mount", PATH, path -> KeySettings.acceptedBy(trial::mount, path)),
        key.optional("namespace", PATH, path -> KeySettings.acceptedBy(trial::namespace, path)),
        key.path("token_file"),
        key.path("trust"),
        key.flag("allow_plain_http"),
        callsPerSecond);
  }

  @Override
  public String type() {
    return "vault";
  }

  @Override
  public SigningKey open(VerifyingKey publicKey, Map<String, String> environment)
      throws IOException {
    VaultKey key =
        VaultKey.builder(url, name)
            .publicKey(publicKey)
            .allowPlainHttp(allowPlainHttp)
            .maxCallsPerSecond(callsPerSecond);
    mount.ifPresent(key::mount);
    namespace.ifPresent(key::namespace);
    trust.ifPresent(key::trust);
    String token = environment.getOrDefault("VAULT_TOKEN", environment.get("BAO_TOKEN"));
    if (tokenFile.isPresent()) {
      key.tokenFile(tokenFile.get());
    } else if (token != null) {
      key.token(() -> token);
    } else {
      throw new IOException("a key in Vault needs key.token_file, VAULT_TOKEN or BAO_TOKEN");
    }
    try {
      return key.open();
    } catch (IllegalStateException e) {
      throw new IOException("key.url cannot be used: " + e.getMessage(), e);
    }
  }
}
