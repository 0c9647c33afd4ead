/** The way in: a method for each of the commands of {@code splicesig sim}. */
package org.splicesig.sim.commands;
