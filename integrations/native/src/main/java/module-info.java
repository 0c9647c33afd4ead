import org.jspecify.annotations.NullMarked;

/**
 * Faster root operations, on Conscrypt. It exports nothing: with this module on the class path or
 * module path, keys use it by themselves, and stay on BouncyCastle where it does not load. No
 * verdict changes, and no JCA provider is registered. The system property {@code
 * splicesig.native=false} switches it off.
 */
@NullMarked
module org.splicesig.nativecrypto {
  // Conscrypt's own need, which an automatic module cannot state.
  requires java.logging;
  requires org.conscrypt;
  requires org.splicesig;

  provides org.splicesig.spi.NativeProvider with
      org.splicesig.nativecrypto.ConscryptService;
}
