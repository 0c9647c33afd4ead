package org.splicesig.kafka.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.kafka.WorkerException;
import org.splicesig.kafka.WorkerStats;

/** A worker's step: read what has come, then commit what is settled. */
final class WorkerLoop {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerLoop.class);
  private static final long MAX_TRANSACTION_BYTES = 32 << 20;
  private static final long MAX_READING = MILLISECONDS.toNanos(50);
  private static final long RETRY_PERIOD = SECONDS.toNanos(1);
  private static final Duration IDLE_POLL = Duration.ofMillis(100);

  private final Consumer<byte[], byte[]> consumer;
  private final Transactions transactions;
  private final Topics topics;
  private final TopicRoute route;
  private final Stage stage;
  private final PartitionBuffers buffers;
  private final ReadPositions positions;
  private final LongSupplier clock;
  private final long maxTransactionBytes;

  private long transactionBytes;
  private int idleSteps;
  private long lastTriedAt;
  private long committed;
  private long failed;

  WorkerLoop(
      Clients clients,
      Consumer<byte[], byte[]> consumer,
      Transactions transactions,
      Topics topics,
      TopicRoute route,
      Stage stage,
      long maxBytes,
      LongSupplier clock) {
    this.consumer = consumer;
    this.transactions = transactions;
    this.topics = topics;
    this.route = route;
    this.stage = stage;
    this.buffers = new PartitionBuffers(stage, maxBytes);
    this.positions = new ReadPositions(consumer, buffers, clients);
    this.clock = clock;
    this.maxTransactionBytes = Math.min(MAX_TRANSACTION_BYTES, maxBytes / 2);
    this.transactionBytes = maxTransactionBytes;
    this.lastTriedAt = clock.getAsLong();
    consumer.subscribe(List.of(route.from()), buffers);
  }

  void step() throws WorkerException {
    boolean read = read();
    topics.step(clock.getAsLong());
    boolean wrote = (transactions.isOpen() || recover()) && write();
    positions.stopAtGap();
    idleSteps = read || wrote ? 0 : Math.min(idleSteps + 1, 10);
  }

  /**
   * A poll cannot be woken without harm to the consumer's other calls. So while records wait, polls
   * are short: from none up to 10 ms, the longer that nothing has happened.
   */
  private boolean read() throws WorkerException {
    Duration wait = buffers.bytes() == 0 ? IDLE_POLL : Duration.ofMillis(idleSteps);
    long start = clock.getAsLong();
    boolean any = false;
    ConsumerRecords<byte[], byte[]> records;
    long now;
    do {
      buffers.throttle(consumer);
      records = positions.poll(any ? Duration.ZERO : wait);
      now = clock.getAsLong();
      buffers.add(records, now);
      stage.step(now);
      any |= !records.isEmpty();
    } while (!records.isEmpty() && now - start < MAX_READING);
    return any;
  }

  private boolean write() throws WorkerException {
    long now = clock.getAsLong();
    var contents = new TransactionContents(route, topics, transactionBytes);
    for (PartitionBuffer buffer : buffers.inTurn()) {
      contents.load(buffer, now);
    }
    // Offsets alone only tidy up the group's lag, so they are in no hurry.
    if (contents.offsets.isEmpty()
        || (contents.outputs.isEmpty() && now - lastTriedAt < RETRY_PERIOD)) {
      return false;
    }
    lastTriedAt = now;
    if (transactions.commit(contents, consumer.groupMetadata())) {
      buffers.committed(contents.offsets);
      committed++;
      transactionBytes = Math.min(maxTransactionBytes, transactionBytes + contents.bytes());
      return true;
    }
    // Smaller ones fit a slow link's timeout, and waste less on each record that is refused.
    transactionBytes = Math.max(1, Math.min(transactionBytes, contents.bytes()) / 4);
    failed++;
    return false;
  }

  /** Learns from the group's offsets how the transaction in doubt ended. */
  private boolean recover() throws WorkerException {
    if (!topics.isAnswering() || clock.getAsLong() - lastTriedAt < RETRY_PERIOD) {
      return false;
    }
    boolean opened = false;
    try {
      transactions.open();
      opened = true;
      buffers.committed(consumer.committed(buffers.partitions(), Duration.ofSeconds(5)));
      LOG.info("transactions work again");
      return true;
    } catch (KafkaException e) {
      transactions.close();
      if (KafkaFailures.isLasting(e)) {
        throw KafkaFailures.stop("Kafka refuses transactions", e);
      }
      LOG.warn(
          opened
              ? "waiting for the group's offsets; if this lasts, look for a hanging transaction: {}"
              : "cannot make transactions yet: {}",
          KafkaFailures.describe(e));
      lastTriedAt = clock.getAsLong();
      return false;
    }
  }

  WorkerStats stats() {
    return new WorkerCounts(
        buffers.written(),
        buffers.rejected(),
        committed,
        failed,
        buffers.partitions().size(),
        buffers.records(),
        buffers.bytes(),
        topics.isAnswering() && transactions.isOpen());
  }
}
