package org.splicesig.kms;

import java.net.URI;

/** Checks the address of a service. Errors do not quote it, as it may hold a password. */
final class ServiceUrls {
  private ServiceUrls() {}

  static URI require(URI url) {
    if (url.getHost() == null
        || url.getPort() > 65_535
        || !url.toString().matches("(?i)https?://[^@?#]+")) {
      throw new IllegalArgumentException(
          "the URL must be like https://host:port, with no user, query or fragment");
    }
    return url;
  }

  /** Returns whether others could read what is sent there. No name is looked up. */
  static boolean isExposed(URI url) {
    return url.getScheme().equalsIgnoreCase("http")
        && !url.getHost().matches("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  }
}
