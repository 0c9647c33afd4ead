package org.splicesig.gateway;

import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Reads the pages of one conversation, or of all under a prefix.
 *
 * @param selection the query's parameter that names them
 */
record PageSource(HttpCalls http, String selection, Predicate<String> isSelected) {
  static PageSource of(HttpCalls http, String conversation) {
    return new PageSource(
        http, Requests.parameter("conversation", conversation), conversation::equals);
  }

  static PageSource under(HttpCalls http, String prefix) {
    return new PageSource(
        http, Requests.parameter("prefix", prefix), context -> context.startsWith(prefix));
  }

  CompletableFuture<Page<Published>> messages(PageRequest page) {
    return http.get(
        target("format=bundles", page),
        page.patience(),
        json -> Replies.messages(isSelected, json));
  }

  CompletableFuture<Page<PageEntry>> changes(PageRequest page) {
    return http.get(
        target("changes=true", page), page.patience(), json -> Replies.changes(isSelected, json));
  }

  private String target(String form, PageRequest page) {
    return "/v1/messages?" + String.join("&", form, selection, page.query());
  }
}
