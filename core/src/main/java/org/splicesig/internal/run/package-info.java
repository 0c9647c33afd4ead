/** What puts an engine on a thread, or under its owner's calls: locking, waiting and closing. */
package org.splicesig.internal.run;
