/**
 * Format 1 as JSON, on Jackson's streaming parser.
 *
 * <p>There are two kinds of failure. After a {@link org.splicesig.MalformedException} the document
 * is still JSON, and the parser stands on the last token of the bad value, so the next element of
 * an array can be read. After an {@link java.io.IOException} the whole document is lost; {@link
 * org.splicesig.internal.json.JsonDocuments} turns that into one line.
 */
package org.splicesig.internal.json;
