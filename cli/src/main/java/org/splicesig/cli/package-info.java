/**
 * What all commands share.
 *
 * <p>A command is a picocli {@code Callable<Integer>} that is listed in {@code main.Splicesig}, in
 * a package that the module opens to picocli. It reaches the outside only through {@link
 * org.splicesig.cli.Session}, so that tests can run it in process. It reports a failure by throwing
 * {@link org.splicesig.cli.CommandException} or an {@link java.io.IOException}, either of which
 * becomes one line on standard error and status 2.
 */
package org.splicesig.cli;
