/** A node's threads, and what ends it. */
package org.splicesig.federation.internal.run;
