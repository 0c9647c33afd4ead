package org.splicesig.examples.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import org.splicesig.MessageJson;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.netty.NettyLinks;

/** A chat server that shares its rooms with one peer. POST to a room to write; GET it to listen. */
public record ChatServer(Node node, String peer) {
  @SuppressWarnings("AddressSelection") // A literal address has no other to choose from.
  public static void main(String[] args) throws IOException {
    if (args.length != 7) {
      System.err.println("usage: ORIGIN KEY STORE PORT PEER PEER_URL PEER_KEY");
      System.exit(2);
    }
    SigningKey key = SigningKey.read(Path.of(args[1]));
    var links = NettyLinks.on(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[3])));
    try (Node node = Node.builder(args[0], key).store(Path.of(args[2])).transport(links).start()) {
      Runtime.getRuntime().addShutdownHook(new Thread(node::close));
      node.peers().add(args[4], args[5], VerifyingKey.read(Path.of(args[6])));

      // The random path stands in for a login: whoever knows it may write as this origin.
      String rooms = "/" + UUID.randomUUID() + "/";
      HttpServer http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
      http.createContext(rooms, new ChatServer(node, args[4])::answer);
      http.setExecutor(Executors.newFixedThreadPool(8));
      http.start();
      System.out.println("links: " + links.uri());
      System.out.println("rooms: http://127.0.0.1:" + http.getAddress().getPort() + rooms);

      // An Error, such as a full heap, ends a node. Exit then, for a supervisor to restart us.
      if (node.terminated().handle((unused, error) -> error != null).toCompletableFuture().join()) {
        Runtime.getRuntime().halt(70);
      }
    }
  }

  private void answer(HttpExchange call) throws IOException {
    try {
      Conversation room = node.conversation(call.getRequestURI().getPath().split("/", 3)[2]);
      switch (call.getRequestMethod()) {
        case "GET" -> listen(room, call);
        case "POST" -> {
          // One byte past the limit is enough for the node to refuse the message.
          byte[] text = call.getRequestBody().readNBytes(Draft.MAX_BYTES + 1);
          // This completes once the message is on our disk, whether or not the peer is up.
          reply(call, 200, room.append(text, peer).toCompletableFuture().join().id().toString());
        }
        default -> reply(call, 405, "use GET or POST");
      }
    } catch (RuntimeException e) {
      reply(call, e instanceof IllegalArgumentException ? 400 : 503, e.getMessage());
    }
  }

  /** Sends the last 50 messages and then each new one, as lines that "splicesig verify" reads. */
  @SuppressWarnings("FutureReturnValueIgnored") // However a subscription ends, the call is closed.
  private static void listen(Conversation room, HttpExchange call) throws IOException {
    call.sendResponseHeaders(200, 0);
    var lines = new PrintStream(call.getResponseBody(), true, UTF_8);
    room.subscribe(
            ReadFrom.last(50),
            each -> {
              if (!each.revoked()) {
                lines.println(MessageJson.toJson(each.signed()));
              }
              if (lines.checkError()) {
                throw new CancellationException("the client has left");
              }
            })
        .whenComplete((unused, failure) -> call.close());
  }

  private static void reply(HttpExchange call, int status, String line) throws IOException {
    try (call) {
      call.sendResponseHeaders(status, 0);
      call.getResponseBody().write((line + "\n").getBytes(UTF_8));
    }
  }
}
