/** A synthetic workload with the statistics that are published for Google Wave. */
package org.splicesig.sim.internal.synthetic;
