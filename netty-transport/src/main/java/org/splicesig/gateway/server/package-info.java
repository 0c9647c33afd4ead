/** The gateway as a part of your own process: a node, with routes in front and a directory. */
package org.splicesig.gateway.server;
