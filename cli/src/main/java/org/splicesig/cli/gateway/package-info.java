/** The commands that make, run and change a gateway. */
package org.splicesig.cli.gateway;
