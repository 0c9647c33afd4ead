import org.jspecify.annotations.NullMarked;

/**
 * Signing keys in AWS KMS, and in the Transit engine of Vault or OpenBao. A program that uses AWS
 * KMS also requires {@code software.amazon.awssdk.services.kms}.
 */
@NullMarked
module org.splicesig.kms {
  requires transitive java.net.http;
  requires transitive org.splicesig;
  requires com.fasterxml.jackson.core;
  requires static com.google.errorprone.annotations;
  requires static software.amazon.awssdk.auth;
  requires static software.amazon.awssdk.awscore;
  requires static software.amazon.awssdk.core;
  requires static software.amazon.awssdk.regions;
  requires static software.amazon.awssdk.services.kms;

  exports org.splicesig.kms;
}
