package org.splicesig.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import javax.sql.DataSource;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.federation.Node;
import org.splicesig.federation.NodeBuilder;
import org.splicesig.federation.transport.Transport;
import org.splicesig.netty.NettyLinks;
import org.splicesig.spring.internal.ActuatorImports;
import org.splicesig.spring.internal.ConfiguredKey;
import org.splicesig.spring.internal.ConfiguredLinks;
import org.splicesig.spring.internal.ConfiguredNode;
import org.splicesig.spring.internal.ConfiguredPeers;
import org.splicesig.spring.internal.ConfiguredQueues;
import org.splicesig.spring.internal.HealthWatch;
import org.splicesig.spring.internal.QueueMeters;
import org.splicesig.spring.internal.SplicesigProperties;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;

/**
 * Makes the key, the signer, the verifier and the node, unless the application has its own.
 *
 * <p>Spring closes beans in the reverse order of their making, once the web server has stopped. So
 * the node finishes its sends after the beans that use it, and before its database and its key.
 */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "splicesig.enabled", matchIfMissing = true)
@Import(ActuatorImports.class)
@SuppressWarnings("exports") // Only Spring reads the annotations.
public final class SplicesigAutoConfiguration {
  SplicesigAutoConfiguration() {}

  /** Lazy, since an application that only verifies has no key. */
  @Bean
  @Lazy
  @ConditionalOnMissingBean
  SigningKey splicesigKey(SplicesigProperties properties) {
    return ConfiguredKey.read(properties.key());
  }

  @Bean
  @ConditionalOnMissingBean
  @ConditionalOnBooleanProperty(name = "splicesig.signer.enabled", matchIfMissing = true)
  SignQueue splicesigSigner(SplicesigProperties properties, SigningKey key) {
    return ConfiguredQueues.signer(properties, key);
  }

  /** A node keeps the keys itself, and follows their rotations and revocations. */
  @Bean
  @ConditionalOnMissingBean({TrustedKeys.class, Node.class})
  TrustedKeys splicesigTrustedKeys(SplicesigProperties properties, ObjectProvider<SigningKey> key) {
    TrustedKeys keys = TrustedKeys.empty();
    if (properties.signer().enabled()) {
      keys.add(properties.requireOrigin(), key.getObject().verifyingKey());
    }
    ConfiguredPeers.read(properties).addTo(keys);
    return keys;
  }

  @Bean
  @ConditionalOnMissingBean
  VerifyQueue splicesigVerifier(ObjectProvider<TrustedKeys> keys, ObjectProvider<Node> node) {
    return ConfiguredQueues.verifier(keys.getIfAvailable(TrustedKeys::empty), node.getIfUnique());
  }

  @Bean
  MeterBinder splicesigQueueMeters(
      ObjectProvider<SignQueue> signer, ObjectProvider<VerifyQueue> verifier) {
    return new QueueMeters(signer.getIfUnique(), verifier.getIfUnique());
  }

  /** Never lazy, so that a node answers its peers and a wrong property fails the start. */
  @Bean
  @Lazy(false)
  HealthWatch splicesigHealthWatch(
      ObjectProvider<Node> node,
      ObjectProvider<SignQueue> signer,
      ObjectProvider<VerifyQueue> verifier,
      ApplicationEventPublisher events) {
    return new HealthWatch(
        node.getIfUnique(), signer.getIfUnique(), verifier.getIfUnique(), events);
  }

  /** Apart, since JDK 17's Javadoc fails on a public class whose annotation names that record. */
  @Configuration(proxyBeanMethods = false)
  @EnableConfigurationProperties(SplicesigProperties.class)
  static class PropertiesConfiguration {}

  /** Spring registers a nested class's beans first, so the conditions above see the node. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnMissingBean(Node.class)
  @ConditionalOnBooleanProperty(name = "splicesig.node.enabled", matchIfMissing = true)
  static class NodeConfiguration {
    @Bean
    @ConditionalOnMissingBean(Transport.class)
    NettyLinks splicesigLinks(SplicesigProperties properties) {
      return ConfiguredLinks.of(properties.links());
    }

    @Bean
    @DependsOnDatabaseInitialization
    Node splicesigNode(
        SplicesigProperties properties,
        SigningKey key,
        Transport transport,
        ObjectProvider<DataSource> source,
        ObjectProvider<MeterRegistry> registry,
        ObjectProvider<NodeCustomizer> customizers) {
      NodeBuilder builder = ConfiguredNode.builder(properties, key, source).transport(transport);
      registry.ifUnique(builder::meters);
      customizers.orderedStream().forEach(each -> each.customize(builder));
      return ConfiguredNode.start(builder, properties);
    }
  }
}
