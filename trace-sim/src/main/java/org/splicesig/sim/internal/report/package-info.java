/** Lays results out as tables and plots, and writes them as text, JSON and HTML. */
package org.splicesig.sim.internal.report;
