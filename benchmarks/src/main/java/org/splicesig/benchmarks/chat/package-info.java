/** Chat for the benchmarks to send: its times, its sizes and its words. */
@NullMarked
package org.splicesig.benchmarks.chat;

import org.jspecify.annotations.NullMarked;
