package org.splicesig.spring.internal;

import static org.splicesig.spring.internal.PropertyException.set;

import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.federation.Node;
import org.splicesig.federation.NodeBuilder;
import org.splicesig.spring.internal.SplicesigProperties.NodeGroup;
import org.springframework.beans.factory.ObjectProvider;

/** The node that {@code splicesig.node} describes. */
public final class ConfiguredNode {
  private static final String FILE = "splicesig.node.file";
  private static final String SCHEMA = "splicesig.node.schema";

  private ConfiguredNode() {}

  /** Returns a builder that has its store and its limits. */
  public static NodeBuilder builder(
      SplicesigProperties properties, SigningKey key, ObjectProvider<DataSource> source) {
    NodeGroup node = properties.node();
    NodeBuilder builder =
        Node.builder(properties.requireOrigin(), key)
            .mode(properties.mode())
            .keyLimits(ConfiguredKey.limits(properties.key()));
    set("splicesig.node.retain", node.retain(), builder::retain);
    set("splicesig.node.seal-after", node.sealAfter(), builder::sealAfter);
    set("splicesig.node.peer-bytes", node.peerBytes(), size -> builder.peerBytes(size.toBytes()));
    set(
        "splicesig.node.store-bytes",
        node.storeBytes(),
        size -> builder.storeBytes(size.toBytes()));

    String file = node.file();
    if (file != null) {
      if (file.isBlank()) {
        throw new PropertyException(FILE, "it is empty; leave it out to use the DataSource");
      }
      return PropertyException.get(FILE, () -> builder.store(Path.of(file)));
    }
    DataSource only = source.getIfUnique();
    if (only == null) {
      throw new PropertyException(
          FILE,
          "a node needs a store: set this to an SQLite file, or have one DataSource or a @Primary one (spring.datasource.url), or set splicesig.node.enabled=false");
    }
    return builder.store(only, node.schema());
  }

  /** Starts the node, and gives it the peers of the properties. */
  public static Node start(NodeBuilder builder, SplicesigProperties properties) {
    ConfiguredPeers peers = ConfiguredPeers.read(properties);
    Node node = open(builder, properties.node());
    try {
      peers.addTo(node.peers(), properties.node().unlistedPeers());
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** A node does not say which of its parts is at fault, so this names the two that may be. */
  private static Node open(NodeBuilder builder, NodeGroup node) {
    try {
      return builder.start();
    } catch (SigningException e) {
      throw ConfiguredKey.cannotSign(e);
    } catch (IOException | IllegalArgumentException e) {
      if (e.getCause() instanceof BindException) {
        throw new PropertyException(
            "splicesig.links.address and splicesig.links.port", e.getMessage(), e);
      }
      String store = node.file() == null ? "spring.datasource and " + SCHEMA : FILE;
      throw new PropertyException(
          "the node cannot start on " + store + ", with splicesig.key", e.getMessage(), e);
    }
  }
}
