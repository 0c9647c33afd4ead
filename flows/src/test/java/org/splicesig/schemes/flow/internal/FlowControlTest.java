package org.splicesig.schemes.flow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FlowControlTest {
  @Test
  void thePeriodRunsFromTheFirstPayloadHoweverManyFollow() {
    var block = new OpenBlock(3, 0, 50);
    assertThat(block.untilDue(1000)).isEqualTo(Long.MAX_VALUE);
    block.add(new byte[1], 1000);
    block.add(new byte[2], 1040);
    assertThat(block.untilDue(1040)).isEqualTo(10);
    assertThat(block.untilDue(1050)).isZero();
    assertThat(block.take()).containsExactly(new byte[1], new byte[2]);
    block.add(new byte[0], 2000);
    assertThat(block.untilDue(2000)).isEqualTo(50);
  }

  @Test
  void aBlockIsDueWhenFullOfPacketsOrOfBytes() {
    for (OpenBlock block :
        new OpenBlock[] {new OpenBlock(2, 0, 50), new OpenBlock(9, 16 << 20, 50)}) {
      block.add(new byte[0], 0);
      assertThat(block.untilDue(0)).isEqualTo(50);
      block.add(new byte[0], 0);
      assertThat(block.untilDue(0)).isZero();
    }
  }

  @Test
  void thePacerKeepsItsRateAndMakesUpOnlyForTheSlack() {
    var pacer = new Pacer(10, 20, 0);
    assertThat(LongStream.of(0, 0, 13, 35).map(pacer::reserve).toArray())
        .containsExactly(0, 10, 7, 0);
    assertThat(LongStream.of(900, 900, 900, 900).map(pacer::reserve).toArray())
        .containsExactly(0, 0, 0, 10);
  }

  @Test
  void aFullInboxDropsTheNewcomerEvenIfItIsEmpty() throws InterruptedException {
    var inbox = new DatagramBuffer(2 * DatagramBuffer.DATAGRAM_BYTES + 1);
    inbox.offer(new byte[] {1});
    inbox.offer(new byte[0]);
    inbox.offer(new byte[0]);
    assertThat(inbox.dropped()).isEqualTo(1);
    assertThat(inbox.poll(0)).containsExactly(1);
    inbox.offer(new byte[] {2});
    inbox.close();
    assertThat(inbox.poll(Long.MAX_VALUE)).isEmpty();
    assertThat(inbox.poll(Long.MAX_VALUE)).containsExactly(2);
    assertThat(inbox.poll(Long.MAX_VALUE)).isNull();
  }

  @Test
  void findsTheInterfaceOfARoute() throws IOException {
    var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    assertThat(UdpSocket.routeTo(loopback).isLoopback()).isTrue();
  }
}
