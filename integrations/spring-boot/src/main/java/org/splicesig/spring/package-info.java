/**
 * The Spring Boot starter. Given {@code splicesig.origin} and {@code splicesig.key.file}, an
 * application can inject a {@link org.splicesig.SignQueue}, a {@link org.splicesig.VerifyQueue} and
 * a {@link org.splicesig.federation.Node} on its own {@code DataSource}.
 */
@NullMarked
package org.splicesig.spring;

import org.jspecify.annotations.NullMarked;
