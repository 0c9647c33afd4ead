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
final class Pump {
  private static final Logger LOG = LoggerFactory.getLogger(Pump.class);
  private static final long MAX_TRANSACTION_BYTES = 32 << 20;
  private static final long MAX_READING = MILLISECONDS.toNanos(50);
  private static final long RETRY_PERIOD = SECONDS.toNanos(1);
  private static final Duration IDLE_POLL = Duration.ofMillis(100);

  private final Consumer<byte[], byte[]> consumer;
  private final Transactions transactions;
  private final Topics topics;
  private final Route route;
  private final Stage stage;
  private final Lanes lanes;
  private final Positions positions;
  private final LongSupplier clock;
  private final long maxTransactionBytes;

  private long transactionBytes;
  private int idleSteps;
  private long lastTriedAt;
  private long committed;
  private long failed;

  Pump(
      Clients clients,
      Consumer<byte[], byte[]> consumer,
      Transactions transactions,
      Topics topics,
      Route route,
      Stage stage,
      long maxBytes,
      LongSupplier clock) {
    this.consumer = consumer;
    this.transactions = transactions;
    this.topics = topics;
    this.route = route;
    this.stage = stage;
    this.lanes = new Lanes(stage, maxBytes);
    this.positions = new Positions(consumer, lanes, clients);
    this.clock = clock;
    this.maxTransactionBytes = Math.min(MAX_TRANSACTION_BYTES, maxBytes / 2);
    this.transactionBytes = maxTransactionBytes;
    this.lastTriedAt = clock.getAsLong();
    consumer.subscribe(List.of(route.from()), lanes);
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
    Duration wait = lanes.bytes() == 0 ? IDLE_POLL : Duration.ofMillis(idleSteps);
    long start = clock.getAsLong();
    boolean any = false;
    ConsumerRecords<byte[], byte[]> records;
    long now;
    do {
      lanes.throttle(consumer);
      records = positions.poll(any ? Duration.ZERO : wait);
      now = clock.getAsLong();
      lanes.add(records, now);
      stage.step(now);
      any |= !records.isEmpty();
    } while (!records.isEmpty() && now - start < MAX_READING);
    return any;
  }

  private boolean write() throws WorkerException {
    long now = clock.getAsLong();
    var shipment = new Shipment(route, topics, transactionBytes);
    for (Lane lane : lanes.inTurn()) {
      shipment.load(lane, now);
    }
    // Offsets alone only tidy up the group's lag, so they are in no hurry.
    if (shipment.offsets.isEmpty()
        || (shipment.parcels.isEmpty() && now - lastTriedAt < RETRY_PERIOD)) {
      return false;
    }
    lastTriedAt = now;
    if (transactions.commit(shipment, consumer.groupMetadata())) {
      lanes.committed(shipment.offsets);
      committed++;
      transactionBytes = Math.min(maxTransactionBytes, transactionBytes + shipment.bytes());
      return true;
    }
    // Smaller ones fit a slow link's timeout, and waste less on each record that is refused.
    transactionBytes = Math.max(1, Math.min(transactionBytes, shipment.bytes()) / 4);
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
      lanes.committed(consumer.committed(lanes.partitions(), Duration.ofSeconds(5)));
      LOG.info("transactions work again");
      return true;
    } catch (KafkaException e) {
      transactions.close();
      if (Faults.isLasting(e)) {
        throw Faults.stop("Kafka refuses transactions", e);
      }
      LOG.warn(
          opened
              ? "waiting for the group's offsets; if this lasts, look for a hanging transaction: {}"
              : "cannot make transactions yet: {}",
          Faults.describe(e));
      lastTriedAt = clock.getAsLong();
      return false;
    }
  }

  WorkerStats stats() {
    return new WorkerCounts(
        lanes.written(),
        lanes.rejected(),
        committed,
        failed,
        lanes.partitions().size(),
        lanes.records(),
        lanes.bytes(),
        topics.isAnswering() && transactions.isOpen());
  }
}
