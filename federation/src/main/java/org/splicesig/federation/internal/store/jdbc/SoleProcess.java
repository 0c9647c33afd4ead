package org.splicesig.federation.internal.store.jdbc;

import java.util.Map;
import java.util.Optional;
import org.splicesig.federation.internal.store.Cluster;
import org.splicesig.federation.internal.store.Store;

/** The cluster of a node that has its store to itself. */
record SoleProcess(Store store) implements Cluster, Cluster.Lease {
  @Override
  public boolean isHeld() {
    return true;
  }

  @Override
  public boolean isShared() {
    return false;
  }

  @Override
  public Optional<Lease> held(String job) {
    return Optional.of(this);
  }

  @Override
  public Lease seize(String job) {
    return this;
  }

  @Override
  public Map<String, String> renew(Claims claims) {
    return Map.of();
  }

  @Override
  public void follow() {}

  @Override
  public void requireInTouch() {}

  @Override
  public void onTrustChange(Runnable listener) {}

  @Override
  public void onUnheardChanges(Runnable listener) {}

  @Override
  public boolean wasRestored() {
    return false;
  }

  @Override
  public void leave() {}
}
