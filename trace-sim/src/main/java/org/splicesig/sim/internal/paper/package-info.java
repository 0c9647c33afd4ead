/**
 * Reruns the experiments of Crosby and Wallach, <i>High throughput asynchronous algorithms for
 * message authentication</i>, and keeps the published figures beside each result.
 */
package org.splicesig.sim.internal.paper;
