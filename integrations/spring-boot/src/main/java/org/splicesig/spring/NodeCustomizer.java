package org.splicesig.spring;

import org.splicesig.federation.NodeBuilder;

/** A bean that sets what no property does. Each is called, in order, after the properties. */
@FunctionalInterface
public interface NodeCustomizer {
  /** Changes the builder. The starter then starts it. */
  void customize(NodeBuilder builder);
}
