/** {@code splicesig.toml}, read once into values that cannot be out of range. */
package org.splicesig.gateway.internal.config;
