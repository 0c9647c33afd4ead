/** The choice of splices, and the graph that follows them. No threads, clock or I/O. */
package org.splicesig.splice.internal;
