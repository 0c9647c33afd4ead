/** The gateway under load from another process, over loopback. */
package org.splicesig.benchmarks.gateway;
