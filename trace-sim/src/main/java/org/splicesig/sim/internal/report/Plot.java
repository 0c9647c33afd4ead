package org.splicesig.sim.internal.report;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What to draw. {@code report.js} turns it into a chart. */
record Plot(String title, Axis x, Axis y, List<Series> series, List<Marker> marks) {
  enum Scale {
    LINEAR,
    LOG,
    /** Percentiles, with as much room from 99 to 99.9 as from 90 to 99. */
    TAIL
  }

  enum Style {
    LINE,
    DASHED,
    DOTS,
    /** Points at which a queue was overloaded. */
    CROSSES
  }

  record Axis(String label, Scale scale) {
    static Axis linear(String label) {
      return new Axis(label, Scale.LINEAR);
    }

    static Axis log(String label) {
      return new Axis(label, Scale.LOG);
    }
  }

  record PlotPoint(double x, double y) {}

  /** Series with one {@code colour} belong together; it is a place in the page's palette. */
  record Series(String name, int colour, Style style, List<PlotPoint> points) {
    static <T> Series of(
        String name,
        int colour,
        Style style,
        Stream<T> items,
        ToDoubleFunction<T> x,
        ToDoubleFunction<T> y) {
      return new Series(
          name,
          colour,
          style,
          items.map(item -> new PlotPoint(x.applyAsDouble(item), y.applyAsDouble(item))).toList());
    }
  }

  /** A line across the plot, at a value of x if it is upright and else of y. */
  record Marker(String label, int colour, boolean upright, double at) {
    /** The colour of a mark that belongs to no series. */
    static final int NEUTRAL = -1;
  }
}
