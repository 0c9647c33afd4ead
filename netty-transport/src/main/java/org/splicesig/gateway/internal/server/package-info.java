/** Starts a node from a directory, puts the routes in front of it, and stops both. */
package org.splicesig.gateway.internal.server;
