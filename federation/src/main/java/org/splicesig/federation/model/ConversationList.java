package org.splicesig.federation.model;

import java.util.List;

/**
 * Conversations that have had news, each once, in the order of their latest.
 *
 * @param next where to go on
 */
public record ConversationList(List<String> names, Cursor next) {}
