package org.splicesig.internal.run;

import org.splicesig.spi.Chain;

/** The threads that wait on a queue, in order of arrival. The first is its driver. */
final class Waiters {
  private final Chain<Waiter> waiters = new Chain<>();

  void add(Waiter waiter) {
    waiters.add(waiter);
  }

  /** Removes a waiter, and wakes the next if that one is now the driver. */
  void remove(Waiter waiter) {
    boolean drove = isDriver(waiter);
    waiters.remove(waiter);
    if (drove) {
      signalDriver();
    }
  }

  boolean isDriver(Waiter waiter) {
    return waiter == waiters.first();
  }

  void signalDriver() {
    Waiter driver = waiters.first();
    if (driver != null) {
      driver.signal();
    }
  }

  void signalAll() {
    for (Waiter waiter = waiters.first(); waiter != null; waiter = waiter.next()) {
      waiter.signal();
    }
  }
}
