package org.splicesig.fuzz;

import com.google.common.collect.ImmutableMap;
import java.util.concurrent.Callable;
import org.splicesig.cli.sign.ArgumentTarget;
import org.splicesig.gateway.ClientReplyTarget;
import org.splicesig.gateway.internal.api.QueryTarget;
import org.splicesig.gateway.internal.api.RequestBodyTarget;
import org.splicesig.gateway.internal.directory.DirectoryFileTarget;

/** Every target, by its name on the command line. */
final class Targets {
  static final ImmutableMap<String, Callable<Target>> ALL =
      ImmutableMap.<String, Callable<Target>>builder()
          .put("signature", SignatureTarget::new)
          .put("bundle", BundleTarget::new)
          .put("lazy-verifier", LazyVerifierTarget::new)
          .put("json", JsonTarget::new)
          .put("frame", FrameTarget::new)
          .put("key-document", KeyDocumentTarget::new)
          .put("seal", SealTarget::new)
          .put("erasure", ErasureTarget::new)
          .put("archive", ArchiveTarget::new)
          .put("timestamp", TimestampTarget::new)
          .put("flow-packet", FlowPacketTarget::new)
          .put("trace", TraceTarget::new)
          .put("research-signature", ResearchSignatureTarget::new)
          .put("progressive", ProgressiveTarget::new)
          .put("research-key", ResearchKeyTarget::new)
          .put("research-file", ResearchFileTarget::new)
          .put("key-file", KeyFileTarget::new)
          .put("request-body", RequestBodyTarget::new)
          .put("query", QueryTarget::new)
          .put("client-reply", ClientReplyTarget::new)
          .put("config", ConfigTarget::new)
          .put("directory-file", DirectoryFileTarget::new)
          .put("kafka-headers", KafkaHeadersTarget::new)
          .put("kafka-settings", KafkaSettingsTarget::new)
          .put("lines", LinesTarget::new)
          .put("argument", ArgumentTarget::new)
          .buildOrThrow();

  private Targets() {}
}
