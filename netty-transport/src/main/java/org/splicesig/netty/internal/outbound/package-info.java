/** Requests to other servers, directly or through an HTTP proxy. */
package org.splicesig.netty.internal.outbound;
