package org.splicesig.schemes.flow;

record SendCounts(long submitted, long sent, long blocks) implements SendStats {}
