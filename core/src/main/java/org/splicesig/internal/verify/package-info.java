/**
 * Verifying. {@link org.splicesig.internal.verify.VerifyEngine} decides which message is settled
 * next, and a {@link org.splicesig.spi.Settler} which root signatures that takes. Neither checks
 * one: {@link org.splicesig.internal.verify.VerifyingQueue} does, outside its lock.
 */
package org.splicesig.internal.verify;
