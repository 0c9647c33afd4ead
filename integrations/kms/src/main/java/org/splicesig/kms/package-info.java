/**
 * Signing keys that are kept in a service: {@link org.splicesig.kms.AwsKmsKey} and {@link
 * org.splicesig.kms.VaultKey}.
 *
 * <pre>{@code
 * SigningKey key = AwsKmsKey.builder("alias/splicesig").maxCallsPerSecond(10).open();
 * key.verifyingKey().write(Path.of("a.pub"));
 * }</pre>
 *
 * <p>Opening a key fetches its public half, pins it, and checks one signature. From then on the key
 * is the same, whatever becomes of the alias or of the latest version. It keeps to its quota, waits
 * and tries again when the service is busy, and fetches its credential anew when that is refused.
 * It is safe for any thread, and needs no closing.
 */
package org.splicesig.kms;
