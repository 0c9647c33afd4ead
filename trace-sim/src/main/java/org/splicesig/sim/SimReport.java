package org.splicesig.sim;

/** A result, in three forms. Names from a trace stay text in each. */
public interface SimReport {
  /** Returns tables for a terminal. */
  String text();

  /** Returns one JSON object. */
  String json();

  /** Returns a page with plots, which loads nothing. */
  String html();
}
