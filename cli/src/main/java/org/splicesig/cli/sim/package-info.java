/** {@code splicesig sim}: the simulator's arguments, and where its reports go. */
package org.splicesig.cli.sim;
