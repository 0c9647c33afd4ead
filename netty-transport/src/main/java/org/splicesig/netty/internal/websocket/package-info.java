/** A node's channels as WebSockets: dialling, being dialled, and noticing silence. */
package org.splicesig.netty.internal.websocket;
