/**
 * The classes behind the API's values. They take arrays without copying and lend them out again, so
 * the engines copy nothing; no code that sees them changes one.
 */
package org.splicesig.internal.value;
