/**
 * Signed flows: a feed of datagrams in which any may be lost, and each verifies alone.
 *
 * <p>The sender gathers packets into a block, builds a hash tree over them and signs its root. Each
 * datagram carries that signature and the hashes that lead to it. A block costs the sender one
 * signature, and a receiver one check.
 *
 * <pre>{@code
 * var feed = new InetSocketAddress("127.0.0.1", 4000);
 *
 * try (FlowSender sender = FlowSender.builder(FlowSigner.builder("a.example", key), feed).start()) {
 *   sender.send(payload);
 * }
 *
 * FlowVerifier verifier = FlowVerifier.of("a.example", TrustedKeys.of("a.example", publicKey));
 * try (FlowReceiver receiver = FlowReceiver.builder(verifier, feed).start()) {
 *   if (receiver.receive(Duration.ofSeconds(5)).orElse(null) instanceof Arrival.Accepted packet) {
 *     use(packet.payload());
 *   }
 * }
 * }</pre>
 *
 * <p>{@link org.splicesig.schemes.flow.FlowSigner} and {@link
 * org.splicesig.schemes.flow.FlowVerifier} turn bytes into bytes, with no thread or socket, and
 * suit any transport. {@link org.splicesig.schemes.flow.FlowSender} and {@link
 * org.splicesig.schemes.flow.FlowReceiver} run them over UDP. docs/flows.md defines the datagram.
 */
package org.splicesig.schemes.flow;
