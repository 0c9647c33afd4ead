package org.splicesig.schemes.flow;

record ReceiveCounts(long accepted, long repeated, long late, long rejected, long dropped)
    implements ReceiveStats {}
