/** The root command, which knows every other. No other package uses this one. */
package org.splicesig.cli.main;
