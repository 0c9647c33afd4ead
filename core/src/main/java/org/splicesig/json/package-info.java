/**
 * Messages inside a JSON document of your own, on Jackson's streaming parser and generator. For a
 * document that is just one message, {@link org.splicesig.MessageJson} is simpler.
 *
 * <pre>{@code
 * // {"room": "7", "message": {"origin": "a.example", "text": "hello", "signature": "…"}}
 * JsonObjects.read(parser, (name, value) -> switch (name) {
 *   case "room" -> rooms.add(JsonStrings.string(name, value, 255));
 *   case "message" -> messages.add(MessageReader.signed(value, maxBytes));
 *   default -> false;
 * });
 * }</pre>
 *
 * <p>Every reader here keeps format 1's strict rules, so that no two programs see different
 * messages in the same bytes.
 *
 * <p>There are two kinds of failure. After a {@link org.splicesig.MalformedException} the document
 * is still JSON, and the parser stands on the last token of the bad value, so the next element of
 * an array can be read. After an {@link java.io.IOException} the whole document is lost; {@link
 * org.splicesig.json.JsonDocuments} turns that into one line.
 */
package org.splicesig.json;
