/** Gateways in processes of their own, with a client that writes to some and reads the others. */
@NullMarked
package org.splicesig.benchmarks.federation;

import org.jspecify.annotations.NullMarked;
