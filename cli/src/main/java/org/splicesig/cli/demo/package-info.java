/** {@code splicesig demo}: signs and verifies a text in every mode, and shows what that cost. */
package org.splicesig.cli.demo;
