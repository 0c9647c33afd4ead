package org.splicesig.examples.spring;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The starter makes the node, from {@code application.yaml}. */
@SpringBootApplication(proxyBeanMethods = false)
public class ChatApplication {
  public static void main(String[] args) {
    SpringApplication.run(ChatApplication.class, args);
  }
}
