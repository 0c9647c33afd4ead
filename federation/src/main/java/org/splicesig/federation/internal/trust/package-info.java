/** What a running node believes of its peers: their keys now, and how each has behaved. */
package org.splicesig.federation.internal.trust;
