package hosts;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.splicesig.Algorithm;
import org.splicesig.MessageJson;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.Node;
import org.splicesig.gateway.server.Gateway;
import org.splicesig.history.TimestampRequest;
import org.splicesig.kafka.KafkaSettings;
import org.splicesig.netty.NettyLinks;

/** Puts one old jar at a time in the place of a good one, and reads what the first call says. */
public final class TooOld {
  private TooOld() {}

  public static void main(String[] args) throws Exception {
    with("bcprov-jdk18on-1.77", "bcprov-jdk18on 1.78 or later", "generate", "read");
    with("bcprov-jdk18on-1.77", "in the same version as bcprov", "timestamp");
    with("bc-fips-2.1.2", "cannot share a class loader with bc-fips", "generate", "read");
    with("guava-23.2-jre", "Guava 23.3 or later", "generate");
    with("guava-30.1.1-jre", "Guava 31.0", "node", "gateway", "kafka");
    with("guava-33.3.1-android", "Guava 31.0-jre or later", "node", "gateway");
    with("jackson-core-2.14.3", "jackson-core 2.15 or later", "json", "gateway");
    with("protobuf-java-3.19.6", "protobuf-java 3.20 or later", "node");
    with("sqlite-jdbc-3.46.1.0", "sqlite-jdbc 3.47 or later", "node");
    with("netty-handler-4.1.111.Final", "Netty 4.1.112 or later", "links", "gateway");
    with("micrometer-registry-prometheus-1.12.13", "prometheus 1.13 or later", "gateway");
    with("kafka-clients-3.0.2", "kafka-clients 3.1 or later", "kafka");
    with("aws-core-2.25.70", "AWS SDK 2.26 or later", "aws");
  }

  private static void with(String jar, String words, String... calls) throws Exception {
    String replaced = jar.replaceFirst("-[0-9].*", "") + "-[0-9].*";
    List<URL> urls = new ArrayList<>();
    urls.add(Path.of("too-old/target/dependency", jar + ".jar").toRealPath().toUri().toURL());
    for (String entry : System.getProperty("java.class.path").split(":")) {
      if (!Path.of(entry).getFileName().toString().matches(replaced)) {
        urls.add(Path.of(entry).toUri().toURL());
      }
    }
    try (var loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      @SuppressWarnings("unchecked")
      var first =
          (BiConsumer<String, String>)
              loader.loadClass(FirstCall.class.getName()).getConstructor().newInstance();
      for (String call : calls) {
        first.accept(call, words);
      }
    }
  }

  /** Runs in the class loader that has the old jar. */
  public static final class FirstCall implements BiConsumer<String, String> {
    @Override
    public void accept(String call, String words) {
      Expect.refusal(words, () -> make(call));
    }

    private static Object make(String call) throws Exception {
      return switch (call) {
        case "generate" -> SigningKey.generate(Algorithm.ED25519);
        case "read" -> VerifyingKey.read(Path.of("gateway/signing.pub"));
        case "timestamp" -> TimestampRequest.of(new byte[32], new SecureRandom());
        case "json" -> MessageJson.reader();
        case "node" ->
            Node.builder("a.example", SigningKey.generate(Algorithm.ED25519))
                .store(Path.of("too-old/a.db"))
                .transport(NettyLinks.on(NetworkUse.ANY_PORT))
                .start();
        case "links" -> NettyLinks.on(NetworkUse.ANY_PORT);
        case "gateway" -> Gateway.start(Path.of("gateway"));
        case "kafka" -> KafkaSettings.of(System.getProperty("broker"));
        case "aws" -> KmsUse.sign(SigningKey.generate(Algorithm.ED25519));
        default -> throw new AssertionError(call);
      };
    }
  }
}
