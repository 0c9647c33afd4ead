/**
 * A {@link org.splicesig.federation.Node}: signed conversations with other servers, inside yours.
 *
 * <pre>{@code
 * try (Node node =
 *     Node.builder("a.example", key).store(Path.of("chat.db")).transport(links).start()) {
 *   node.peers().add("b.example", "https://b.example", theirKey);
 *
 *   Conversation room = node.conversation("room-7");
 *   room.subscribe(ReadFrom.last(50), message -> show(message.signed()));
 *   room.append(bytes, "b.example").toCompletableFuture().join(); // on disk, and on its way
 * }
 * }</pre>
 *
 * <p>The packages under {@code internal} follow a message: {@code send} signs it, {@code store}
 * keeps it, {@code link} carries it into the peer's store, {@code verify} publishes it there, and
 * {@code read} hands it out.
 */
package org.splicesig.federation;
