/** The starter's properties, and what is made from them. */
@NullMarked
package org.splicesig.spring.internal;

import org.jspecify.annotations.NullMarked;
