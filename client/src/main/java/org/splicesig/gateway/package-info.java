/**
 * The client of a gateway, through which one key serves an organisation's applications and their
 * conversations reach other organisations.
 *
 * <pre>{@code
 * GatewayClient client = GatewayClient.of(URI.create("http://127.0.0.1:8470"), token);
 * client.sign(Message.of(bytes, "room-7")).thenAccept(signed -> send(MessageJson.toJson(signed)));
 * }</pre>
 *
 * <p>{@code splicesig init} makes a gateway's directory, and {@code splicesig serve} runs it.
 *
 * <p>No argument or result is null. Lists are copied on the way in, and cannot be changed on the
 * way out. A result that is no record is equal only to itself: compare the messages in it.
 */
package org.splicesig.gateway;
