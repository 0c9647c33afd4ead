package org.splicesig.gateway.internal.api;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.splicesig.federation.Node;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Tokens;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.HttpHeads;
import org.splicesig.netty.internal.http.MemoryBudget;
import org.splicesig.netty.internal.http.Reply;
import org.splicesig.netty.internal.websocket.WebSocketTransport;

/** The table of routes, with the scope of each. */
public final class Api {
  private final Application clients;
  private final Application peers;

  public Api(
      Config config,
      Node node,
      WebSocketTransport transport,
      Supplier<Tokens> tokens,
      MemoryBudget memory,
      StatusRoutes status,
      Metrics metrics)
      throws IOException {

    var access = new Access(tokens);
    var bodies = new MessagesBody(config.limits());
    var sign = new SignRoute(bodies, node);
    var verify = new VerifyRoute(bodies, node);
    var send = new SendRoute(bodies, node, config.mode());
    var reads = new WaitedReads(access, config.limits().silence());
    var read = new ReadRoute(reads, node, PageWriter.within(memory));
    var conversations = new ConversationsRoute(reads, node);
    var receipts = new ReceiptsRoute(reads, node);
    var members = new MembersRoute(bodies, node);
    var self = new SelfRoute(node);
    var forward = new ForwardRoute(bodies, node);
    var seal = new SealRoute(bodies, node);
    var erase = new EraseRoute(bodies, node);
    var archive = new ArchiveRoute(reads, node);
    var keys = new KeyDocumentRoute(node);
    byte[] description = Resources.toByteArray(Resources.getResource(Api.class, "openapi.yaml"));
    List<Route> forAnybody =
        List.of(
            open(HttpMethod.GET, "/healthz", status::health),
            open(HttpMethod.GET, KeyDocumentRoute.PATH, keys::get),
            open(HttpMethod.OPTIONS, KeyDocumentRoute.PATH, KeyDocumentRoute::preflight));
    Route links = get(WebSocketTransport.PATH, transport::admit);
    List<Route> main =
        Lists.newArrayList(
            post("/v1/sign", head -> sign.admit(access.require(head, Scope.SIGN))),
            post("/v1/verify", head -> verify.admit(access.require(head, Scope.VERIFY))),
            post(
                "/v1/messages",
                head -> send.admit(access.require(head, Scope.SEND), new Query(head).format()),
                "format"),
            get(
                "/v1/messages",
                read::admit,
                "conversation",
                "prefix",
                "after",
                "before",
                "last",
                "limit",
                "wait",
                "format",
                "changes"),
            get("/v1/conversations", conversations::admit, "after", "last", "limit", "wait"),
            post("/v1/members", head -> members.change(access.require(head, Scope.MANAGE))),
            get(
                "/v1/members",
                head -> members.get(access.require(head, Scope.READ), head),
                "conversation"),
            get("/v1/receipts", receipts::admit, "conversation", "leaf", "wait"),
            get("/v1/self", head -> self.admit(access.require(head))),
            post("/v1/forward", head -> forward.admit(access.require(head, Scope.SEND))),
            post("/v1/seal", head -> seal.admit(access.require(head, Scope.SEND))),
            post("/v1/erase", head -> erase.admit(access.require(head, Scope.MANAGE))),
            get("/v1/archive", archive::admit, "conversation", "wait", "key", "before"),
            monitor("/v1/status", access, status::status),
            monitor("/metrics", access, metrics::scrape),
            open(
                HttpMethod.GET,
                "/openapi.yaml",
                () -> Reply.of(200, "application/yaml", description)));
    main.addAll(forAnybody);
    if (config.federation().listen().isEmpty()) {
      main.add(links);
    }
    Pages.read(config.pages()).forEach((path, page) -> main.add(page(path, page)));
    clients = new CrossOrigin(config.corsOrigins(), new Router(List.copyOf(main), access, metrics));
    peers =
        new Router(Stream.concat(forAnybody.stream(), Stream.of(links)).toList(), access, metrics);
  }

  /** Returns what the main listener serves. */
  public Application forClients() {
    return clients;
  }

  /** Returns what federation's own listener serves, where no token opens anything. */
  public Application forPeers() {
    return peers;
  }

  private static Route get(
      String path, Function<HttpRequest, Application.Handler> admission, String... parameters) {
    List<String> known = List.of(parameters);
    return new Route(
        HttpMethod.GET,
        path,
        head -> {
          Query.requireOnly(head, known);
          HttpHeads.requireNoBody(head, path);
          return admission.apply(head);
        });
  }

  private static Route post(
      String path, Function<HttpRequest, Application.Handler> admission, String... parameters) {
    List<String> known = List.of(parameters);
    return new Route(
        HttpMethod.POST,
        path,
        head -> {
          Query.requireOnly(head, known);
          return admission.apply(head);
        });
  }

  private static Route monitor(String path, Access access, Supplier<Reply> reply) {
    return new Route(
        HttpMethod.GET,
        path,
        head -> {
          access.require(head, Scope.MONITOR);
          Query.requireOnly(head, List.of());
          return call -> CompletableFuture.supplyAsync(reply, call.worker());
        });
  }

  /** These are answered on the event loop, so they work however far behind the workers are. */
  private static Route open(HttpMethod method, String path, Supplier<Reply> reply) {
    return new Route(
        method,
        path,
        head -> {
          Query.requireOnly(head, List.of());
          HttpHeads.requireNoBody(head, path);
          return call -> CompletableFuture.completedFuture(reply.get());
        });
  }

  /** A page's query is for its own scripts to read, so any is taken. */
  private static Route page(String path, Supplier<Reply> reply) {
    return new Route(
        HttpMethod.GET,
        path,
        head -> {
          HttpHeads.requireNoBody(head, path);
          return call -> CompletableFuture.completedFuture(reply.get());
        });
  }
}
