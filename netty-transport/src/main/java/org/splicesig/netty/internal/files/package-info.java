/** Small files that operators write. */
package org.splicesig.netty.internal.files;
