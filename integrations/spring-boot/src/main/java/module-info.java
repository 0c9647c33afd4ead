import org.jspecify.annotations.NullMarked;

/** A signer, a verifier and a node as beans of a Spring Boot application, on its class path. */
@NullMarked
open module org.splicesig.spring {
  requires transitive org.splicesig.federation;
  requires org.slf4j;
  requires org.splicesig.gateway;
  requires spring.beans;
  requires spring.boot;
  requires spring.boot.autoconfigure;
  requires spring.context;
  requires spring.core;
  requires static com.fasterxml.jackson.annotation;
  requires static spring.boot.actuator;
  requires static spring.boot.actuator.autoconfigure;
  requires static spring.boot.health;

  exports org.splicesig.spring;
}
