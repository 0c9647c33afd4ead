/** The bytes of format 1: the signature's encoding, the checkpoint's text and the limits. */
package org.splicesig.internal.format;
