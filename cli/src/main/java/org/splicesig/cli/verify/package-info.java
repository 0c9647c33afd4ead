/** The commands that read signed messages: {@code verify} and {@code inspect}. */
package org.splicesig.cli.verify;
