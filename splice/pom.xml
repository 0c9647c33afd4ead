<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.splicesig</groupId>
    <artifactId>splicesig-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>splicesig-splice</artifactId>
  <description>The history-tree signer and the lazy dependency-graph verifier.</description>

  <dependencies>
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The model checker is an agent that rewrites classes, so it has a JVM to itself.
               It spins as it waits unless told of one core, and its code is short-lived. -->
          <argLine>-XX:+EnableDynamicAgentLoading -Xshare:off -XX:ActiveProcessorCount=1 -XX:TieredStopAtLevel=1 -Dlincheck.logLevel=OFF</argLine>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
