/** A chat server on Spring Boot that shares its rooms with one peer. */
@NullMarked
package org.splicesig.examples.spring;

import org.jspecify.annotations.NullMarked;
