/** The routes that {@code openapi.yaml} describes, and who may use them. */
package org.splicesig.gateway.internal.api;
