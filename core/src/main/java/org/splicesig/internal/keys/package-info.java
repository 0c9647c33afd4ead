/**
 * What stands behind {@code SigningKey} and {@code VerifyingKey}.
 *
 * <p>A key file passes through three steps. {@code KeyFiles} fetches its bytes. {@code Pem}, {@code
 * Der}, {@code OpenSsh}, {@code Jwk}, {@code Jks} and {@code BareKey} list its entries, and {@code
 * KeyContents} decides which key they mean. {@code PublicKeys} and {@code PrivateKeys} then check
 * that key against {@code KeyPolicy}. Signing and verifying are in {@code Scheme}, or in {@code
 * ProviderKeys} for a JCA provider. {@code NativeKeys} hands a key to the native provider, and
 * {@code NativeCheck} keeps its verdicts BouncyCastle's. {@code TokenKey} and {@code CommandKey}
 * reach a key in a PKCS #11 token or behind a program.
 */
package org.splicesig.internal.keys;
