/**
 * The store on SQLite. {@code JdbcStore} makes each of its methods one transaction of {@code
 * Database}, in which the classes named for tables do the work. The tables are in the {@code .sql}
 * files beside them.
 */
package org.splicesig.federation.internal.store.jdbc;
