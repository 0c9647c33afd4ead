import org.jspecify.annotations.NullMarked;

/** The history-tree signer and the lazy dependency-graph verifier. */
@NullMarked
module org.splicesig.splice {
  requires transitive org.splicesig;

  exports org.splicesig.splice;
}
