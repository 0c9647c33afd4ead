/**
 * JMH benchmarks of the public API, and of the peers that it is measured against. An operation is
 * one message. This is a program on the class path, where JMH's generated code expects to be.
 */
@NullMarked
package org.splicesig.benchmarks;

import org.jspecify.annotations.NullMarked;
