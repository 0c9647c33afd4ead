/** Reading a trace as people save it, and what can be said of one without replaying it. */
package org.splicesig.sim.internal.trace;
