/** {@code splicesig audit}, and its two reports: JSON for programs and a page for people. */
package org.splicesig.cli.audit;
