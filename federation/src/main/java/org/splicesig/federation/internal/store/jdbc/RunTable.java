package org.splicesig.federation.internal.store.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Cutter;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.store.Piece;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.history.SaltedMessage;

/** Adds and drops the runs: valid messages, once each, in pieces that share a signature. */
@SuppressWarnings("EnumOrdinal") // The enums say that their order is stored.
final class RunTable {
  /** About what a row and its index take beside the piece, and what a message's identity does. */
  private static final int ROW_BYTES = 96;

  private static final int IDENTITY_BYTES = 32;

  /** About what a message takes beside its body in a run that has no signature. */
  private static final int SALTED_BYTES = 20;

  private static final String INSERT = "INSERT INTO run VALUES %s";

  /** A run that has expired stays for as long as a dispatch, or a history, has it. */
  private static final String DROP_UNHELD =
      """
      DELETE FROM run WHERE %s position > ?1 AND position <= ?2
      AND run.position <= coalesce((SELECT next.position - coalesce(next.span, next.count) FROM dispatch AS next
        WHERE next.position >= run.position ORDER BY next.position LIMIT 1), run.position)
      AND NOT EXISTS (SELECT 1 FROM dispatch WHERE dispatch.conversation = run.conversation
        AND after < run.position AND through > run.position - run.count)
      RETURNING conversation
      """;

  /** Messages that have been given the {@code count} positions up to {@code last}. */
  record Added(long last, int count, long bytes) {}

  /** The columns that runs have in common if they came together. */
  private record Shared(long at, long waited, long author, @Nullable Long audience) {}

  /**
   * What a row keeps of its messages.
   *
   * @param isBulky whether its signature is worth dropping. A row that would shrink by less than
   *     half seldom frees a page, but a root signature that goes always does, so that counts
   *     fourfold
   */
  private record Content(StoredRun.Form form, ByteString bytes, boolean isBulky) {}

  private static final RootSignatureTable.Use NO_ROOT = new RootSignatureTable.Use(0, 0);

  private final Sql sql;
  private final InstantSource clock;
  private final PositionCounter positions;
  private final RootSignatureTable roots;
  private final IdentityTable identities;
  private final AuthorTable authors;
  private final ConversationTable conversations;
  private final LeafTable leaves;

  RunTable(
      Sql sql,
      InstantSource clock,
      PositionCounter positions,
      RootSignatureTable roots,
      IdentityTable identities,
      AuthorTable authors,
      ConversationTable conversations,
      LeafTable leaves) {
    this.leaves = leaves;
    this.sql = sql;
    this.clock = clock;
    this.positions = positions;
    this.roots = roots;
    this.identities = identities;
    this.authors = authors;
    this.conversations = conversations;
  }

  /**
   * Publishes messages that this node has just signed, and that so cannot be duplicates.
   *
   * @param keepSplices whether the first run keeps them, for the links
   */
  Added addOwn(Cutter signed, int[] indexes, long audience, boolean keepSplices)
      throws SQLException {
    // A message's audience is kept with its leaf, for ever, so this use is never given back.
    sql.count("UPDATE audience_use SET uses = uses + ? WHERE id = ?", 1, audience);
    // Only what this node has sent is in its own sequence, so none of these fills an absence.
    return add(
        keepSplices ? signed : signed.withoutSplices(),
        indexes,
        StoredRun.Form.SIGNED,
        audience,
        clock.millis(),
        Set.of(),
        i -> IdentityTable.Identity.of(signed.inspection().id(i)));
  }

  /**
   * What has been looked up at once for all the bundles that a transaction may publish.
   *
   * @param unpublished loses each identity as it is published
   */
  record Outlook(
      IdentityHashMap<Cutter, List<IdentityTable.Identity>> identities,
      Set<IdentityTable.Identity> unpublished,
      Set<String> withAbsences) {}

  Outlook lookAhead(List<Cutter> bundles) throws SQLException {
    IdentityHashMap<Cutter, List<IdentityTable.Identity>> all = new IdentityHashMap<>();
    Set<String> names = new HashSet<>();
    for (Cutter bundle : bundles) {
      all.put(
          bundle,
          IntStream.range(0, bundle.messages().size())
              .mapToObj(i -> IdentityTable.Identity.of(bundle.inspection().id(i)))
              .toList());
      bundle.messages().forEach(message -> names.add(message.context()));
    }
    return new Outlook(
        all,
        identities.unknown(all.values().stream().flatMap(List::stream).toList()),
        leaves.withAbsences(names));
  }

  /**
   * Publishes those of a bundle's messages at {@code indexes} that are new, if any are.
   *
   * @param form signed if the bundle is valid, and bare if seals vouch for them in its place
   */
  Optional<Added> addReceived(
      Cutter evidence, int[] indexes, StoredRun.Form form, long receivedAt, Outlook outlook)
      throws SQLException {
    List<IdentityTable.Identity> all = requireNonNull(outlook.identities.get(evidence));
    int[] fresh =
        Arrays.stream(indexes).filter(i -> outlook.unpublished.remove(all.get(i))).toArray();
    return fresh.length == 0
        ? Optional.empty()
        : Optional.of(
            add(
                evidence.withoutSplices(),
                fresh,
                form,
                null,
                receivedAt,
                outlook.withAbsences,
                all::get));
  }

  private Added add(
      Cutter bundle,
      int[] indexes,
      StoredRun.Form form,
      @Nullable Long audience,
      long receivedAt,
      Set<String> withAbsences,
      IntFunction<IdentityTable.Identity> identityOf)
      throws SQLException {
    List<int[]> groups = Piece.group(bundle.messages(), indexes);
    List<Content> contents = new ArrayList<>();
    byte[] rootSignature = bundle.inspection().rootSignature();
    long bytes = 0;
    for (int[] group : groups) {
      Content content =
          content(
              contents.isEmpty() ? bundle : bundle.withoutSplices(),
              group,
              form,
              rootSignature.length);
      contents.add(content);
      bytes += size(content.bytes, group.length);
    }
    long last = positions.advance(indexes.length);
    RootSignatureTable.Use root =
        form == StoredRun.Form.SIGNED
            ? roots.use(UnsafeByteOperations.unsafeWrap(rootSignature), groups.size())
            : NO_ROOT;
    long now = clock.millis();
    var shared =
        new Shared(
            now,
            now - receivedAt,
            authors.charge(bundle.origin(), bytes + root.newBytes()),
            audience);
    List<IdentityTable.Identity> added = new ArrayList<>(indexes.length);
    List<@Nullable Object[]> rows = new ArrayList<>(groups.size());
    List<LeafTable.Loose> unsealed = new ArrayList<>(groups.size());
    long position = last - indexes.length;
    for (int i = 0; i < groups.size(); i++) {
      int[] group = groups.get(i);
      String conversation = bundle.messages().get(group[0]).context();
      List<MessageId> ids = Arrays.stream(group).mapToObj(bundle.inspection()::id).toList();
      for (int index : group) {
        added.add(identityOf.apply(index));
      }
      position += group.length;
      rows.add(
          row(
              shared,
              position,
              conversation,
              group.length,
              contents.get(i),
              position == last ? root : new RootSignatureTable.Use(root.id(), 0)));
      int loose =
          withAbsences.contains(conversation)
              ? leaves.fill(conversation, ids, position)
              : ids.size();
      if (loose > 0) {
        unsealed.add(
            new LeafTable.Loose(
                conversation, ids.subList(0, loose), position - ids.size() + loose));
      }
    }
    sql.insertAll(INSERT, rows);
    leaves.addLoose(unsealed, audience, now);
    identities.add(added, last);
    return new Added(last, indexes.length, bytes);
  }

  private static Content content(Cutter bundle, int[] group, StoredRun.Form form, int rootBytes) {
    if (form != StoredRun.Form.SIGNED) {
      return new Content(
          form,
          Bundles.encodeBare(SaltedMessage.allOf(bundle.bundle(group))),
          /* isBulky= */ false);
    }
    ByteString piece = Piece.of(bundle, group).encoded();
    long bodies =
        Arrays.stream(group).mapToLong(i -> Bundles.length(bundle.messages().get(i))).sum();
    long ofRoot = (long) rootBytes * group.length / bundle.messages().size();
    return new Content(
        form, piece, piece.size() + 4 * ofRoot > 2 * (bodies + (long) SALTED_BYTES * group.length));
  }

  private static long size(ByteString content, int count) {
    return content.size() + ROW_BYTES + (long) IDENTITY_BYTES * count;
  }

  private void insert(
      Shared shared,
      long position,
      String conversation,
      int count,
      StoredRun.Form form,
      ByteString content,
      RootSignatureTable.Use root)
      throws SQLException {
    var kept = new Content(form, content, form == StoredRun.Form.SIGNED);
    sql.insertAll(
        INSERT, Collections.singletonList(row(shared, position, conversation, count, kept, root)));
  }

  private static @Nullable Object[] row(
      Shared shared,
      long position,
      String conversation,
      int count,
      Content content,
      RootSignatureTable.Use root) {
    return new @Nullable Object[] {
      position,
      Sql.name(conversation),
      count,
      shared.at,
      shared.waited,
      root.id(),
      shared.author,
      shared.audience,
      size(content.bytes, count) + root.newBytes(),
      content.form.ordinal(),
      content.bytes,
      content.isBulky
    };
  }

  /** Adds a run that has no messages, at a new position, and returns that. */
  private long append(
      String conversation, String origin, int count, StoredRun.Form form, ByteString content)
      throws SQLException {
    long position = positions.advance(count);
    var shared = new Shared(clock.millis(), 0, authors.charge(origin, size(content, count)), null);
    insert(shared, position, conversation, count, form, content, NO_ROOT);
    conversations.announce(conversation);
    return position;
  }

  /**
   * Tells readers of changes, at new positions, about so many of a run's messages up to a position.
   */
  void addChange(StoredRun run, long last, int count) throws SQLException {
    if (last > positions.expired()) {
      append(
          run.conversation(),
          run.origin(),
          count,
          StoredRun.Form.CHANGE,
          ByteString.copyFrom(Longs.toByteArray(last)));
    }
  }

  /** Erases a message that has not come yet. */
  void addErased(String conversation, MessageId id) throws SQLException {
    long position =
        append(
            conversation,
            id.origin(),
            1,
            StoredRun.Form.ERASED,
            ByteString.copyFrom(id.leafHash()));
    identities.add(List.of(IdentityTable.Identity.of(id)), position);
    leaves.fill(conversation, List.of(id), position);
  }

  /**
   * Drops the signature of a run whose blocks can stand in for it, given its row's root and size.
   */
  void strip(StoredRun run, long root, long oldSize) throws SQLException {
    ByteString content = Bundles.encodeBare(run.messages());
    long size = size(content, run.count());
    roots.release(root);
    authors.charge(run.origin(), size - oldSize);
    sql.queue(
        "UPDATE run SET form = 1, bulky = 0, root = 0, size = ?, piece = ? WHERE position = ?",
        size,
        content,
        run.position());
  }

  /**
   * Leaves only the leaf hash of a run's message. Those before and after it become runs of their
   * own.
   */
  void erase(StoredRun run, int index, MessageId id) throws SQLException {
    Shared shared =
        sql.find(
                row ->
                    new Shared(
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        row.getObject(4) == null ? null : row.getLong(4)),
                "SELECT at, waited, author, audience FROM run WHERE position = ?",
                run.position())
            .orElseThrow();
    // The schema drops these with the run, and its loose leaves, unless they are moved aside.
    List<List<String>> refusals =
        sql.list(
            row -> List.of(row.getString(1), row.getString(2)),
            "SELECT peer, reason FROM refusal WHERE run = ?",
            run.position());
    List<Long> voided =
        sql.list(
            row -> row.getLong(1),
            "SELECT position FROM voided WHERE position BETWEEN ? AND ?",
            run.positionOf(0),
            run.position());
    String flip = "UPDATE loose SET position = -position WHERE position BETWEEN ? AND ?";
    sql.update(flip, run.positionOf(0), run.position());
    sql.update("DELETE FROM run WHERE position = ?", run.position());
    sql.update(flip, -run.position(), -run.positionOf(0));
    for (int[] rest :
        List.of(
            IntStream.range(0, index).toArray(),
            IntStream.range(index + 1, run.count()).toArray())) {
      if (rest.length > 0) {
        long last = run.positionOf(rest[rest.length - 1]);
        RootSignatureTable.Use root =
            run.form() == StoredRun.Form.SIGNED ? roots.use(run.rootSignature(), 1) : NO_ROOT;
        ByteString content = run.contentOf(rest);
        authors.charge(run.origin(), size(content, rest.length) + root.newBytes());
        insert(shared, last, run.conversation(), rest.length, run.form(), content, root);
        for (List<String> refusal : refusals) {
          sql.update("INSERT INTO refusal VALUES (?, ?, ?)", last, refusal.get(0), refusal.get(1));
        }
      }
    }
    for (long position : voided) {
      sql.update("INSERT INTO voided VALUES (?)", position);
    }
    ByteString leaf = ByteString.copyFrom(id.leafHash());
    authors.charge(run.origin(), size(leaf, 1));
    insert(
        shared, run.positionOf(index), run.conversation(), 1, StoredRun.Form.ERASED, leaf, NO_ROOT);
    addChange(run, run.positionOf(index), 1);
  }

  /** Hides the runs up to a position from readers, and drops those that no peer is owed. */
  void expire(long through) throws SQLException {
    long after = positions.expired();
    positions.expire(through);
    sql.update(
        """
        UPDATE conversation SET expired = gone.last FROM (SELECT conversation, max(position) AS last
        FROM (SELECT +conversation AS conversation, position FROM run
            WHERE position > ? AND position <= ?) AS due GROUP BY conversation) AS gone
        WHERE name = gone.conversation
        """,
        after,
        through);
    dropExpired(after, through);
  }

  /** Drops the runs between two positions that have expired, and that no peer is owed. */
  void dropExpired(long after, long through) throws SQLException {
    drop(DROP_UNHELD.formatted(""), after, Math.min(through, positions.expired()));
  }

  /** Does the same for all of one conversation after a position. */
  void dropExpired(ByteString conversation, long after) throws SQLException {
    drop(DROP_UNHELD.formatted("conversation = ?3 AND"), after, positions.expired(), conversation);
  }

  /** Drops an author's runs between two positions. Their identities stay. */
  void dropBy(long author, long after, long through) throws SQLException {
    drop(
        "DELETE FROM run WHERE position > ? AND position <= ? AND author = ? RETURNING conversation",
        after,
        through,
        author);
  }

  private void drop(String statement, Object... arguments) throws SQLException {
    for (ByteString name : Set.copyOf(sql.list(row -> Sql.blob(row, 1), statement, arguments))) {
      conversations.forgetIfEmpty(name.toStringUtf8());
    }
  }
}
