/** Reads lines of any length from files and pipes, in bounded memory. */
package org.splicesig.cli.lines;
