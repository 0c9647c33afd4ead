/**
 * The values that go into a {@code Node} and come out of it. All are immutable.
 *
 * <p>A {@link org.splicesig.federation.model.Draft} is sent into a conversation. Readers get it as
 * a {@link org.splicesig.federation.model.PublishedMessage}, whose {@link
 * org.splicesig.federation.model.Cursor} says where to go on.
 */
package org.splicesig.federation.model;
