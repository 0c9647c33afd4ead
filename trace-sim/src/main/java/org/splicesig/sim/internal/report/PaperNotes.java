package org.splicesig.sim.internal.report;

import java.util.List;

/** Why a rerun differs from the paper. */
final class PaperNotes {
  static final String METHOD =
      """
      The tables run the library's queues on the virtual clock, with no root cache, no idle delay, \
      and a hash in place of each root signature. They are charged the paper's costs: Table 1 for \
      root operations and hashing, and section 5.1 for a proof (15 µs in a Merkle tree, 55 µs in a \
      history tree). Google's trace is not public, so Table 7's is synthetic.""";

  static final String TABLE_3 =
      """
      Each message is charged section 5.1's cost, and the paper's own rates do not quite follow \
      from that: they imply 20 to 23 µs for a Merkle proof, not 15, and 35 to 37 µs for a spliced \
      one, not 55. Batch sizes follow the rates. Messages here come at random, which adds \
      queueing, and no garbage collector pauses the clock. The paper gives simple DSA as under \
      1 ms.""";

  static final String TABLE_4 =
      """
      Simple and Merkle signatures take a root check for each message, so Table 1 sets their rates. \
      Spliced ones are bound by the 55 µs of a proof; the paper's rates imply 63 to 71 µs. The \
      virtual clock has no garbage collector and no hand-over between threads, which the paper's \
      latencies include.""";

  static final List<String> TABLE_7 =
      List.of(
          """
          The synthetic trace is sized to the paper's count of messages at 32x and its share of \
          forced ones, so those two columns are inputs. Root checks, latency and overload are \
          results. Peers here sign out of step with each other and no garbage collector pauses the \
          clock, so latency is lower wherever the verifier has time to spare. That time also goes \
          to checking messages that nobody has forced, which raises the count of checks.""",
          """
          The paper has RSA Merkle overloaded at 16x, though that load, about 1,200 messages a \
          second, is less than half of what its own Table 4 holds. Its trace may have had bursts \
          that the published statistics do not show.""",
          """
          * Spliced by conversation, as the paper's section 6.2 says. The other rows splice by \
          destination, which lets one check settle all that a peer has sent. By conversation it \
          settles little more than one user's run of messages.""");

  static final String FIGURES =
      """
      The paper's side is from its text, not its plots: two times, on a 2.8 GHz Core i7-860 with \
      Java 6, and sizes of log n and 2 log n hashes. Sizes leave out the root signature. Ours \
      include about 60 bytes of ids, salt and framing. A spliced message is at the right edge of its \
      tree, where a path has about half of log n hashes, and its splice to the batch of 16 before \
      it needs hardly any more.""";

  private PaperNotes() {}
}
