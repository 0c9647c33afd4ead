/** The commands that hold a private key: {@code keygen} and {@code sign}. */
package org.splicesig.cli.sign;
