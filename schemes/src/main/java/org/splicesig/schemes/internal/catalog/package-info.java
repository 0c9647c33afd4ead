/** The list of all research schemes. The schemes themselves do not know it. */
package org.splicesig.schemes.internal.catalog;
