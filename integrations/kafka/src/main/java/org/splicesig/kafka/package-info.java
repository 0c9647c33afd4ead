/**
 * Workers that sign or verify the records of one Kafka topic into another, exactly once.
 *
 * <pre>{@code
 * KafkaSettings kafka = KafkaSettings.of("broker:9092");
 * Worker signer =
 *     SigningWorker.builder(SplicedSigner.builder("a.example", key)).start(kafka, "orders", "signed");
 * Worker verifier =
 *     VerifyingWorker.builder(keys).requireContext("orders").start(kafka, "signed", "valid", "rejected");
 * }</pre>
 *
 * <p>Start as many as the input has partitions, in any processes. {@link
 * org.splicesig.kafka.Worker} has their promises, and {@link org.splicesig.kafka.SignedRecords}
 * says what a signature covers.
 *
 * <p>No type here is for you to implement or extend. No argument may be null unless it is marked
 * so.
 */
package org.splicesig.kafka;
