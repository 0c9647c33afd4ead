/** Puts an embedded node on the network, where it federates with gateways and other nodes. */
package org.splicesig.netty;
