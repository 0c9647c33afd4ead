<?xml version="1.0" encoding="UTF-8"?>
<!-- Jars from just below the least versions, and bc-fips. They are tried one at a time. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>hosts</artifactId>
    <version>1</version>
  </parent>

  <artifactId>too-old</artifactId>
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>copy</id>
            <phase>package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <item><groupId>org.bouncycastle</groupId><artifactId>bcprov-jdk18on</artifactId><version>1.77</version></item>
                <item><groupId>org.bouncycastle</groupId><artifactId>bc-fips</artifactId><version>2.1.2</version></item>
                <item><groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>23.2-jre</version></item>
                <item><groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>30.1.1-jre</version></item>
                <item><groupId>com.google.guava</groupId><artifactId>guava</artifactId><version>33.3.1-android</version></item>
                <item><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId><version>2.14.3</version></item>
                <item><groupId>com.google.protobuf</groupId><artifactId>protobuf-java</artifactId><version>3.19.6</version></item>
                <item><groupId>org.xerial</groupId><artifactId>sqlite-jdbc</artifactId><version>3.46.1.0</version></item>
                <item><groupId>io.netty</groupId><artifactId>netty-handler</artifactId><version>4.1.111.Final</version></item>
                <item><groupId>io.micrometer</groupId><artifactId>micrometer-registry-prometheus</artifactId><version>1.12.13</version></item>
                <item><groupId>org.apache.kafka</groupId><artifactId>kafka-clients</artifactId><version>3.0.2</version></item>
                <item><groupId>software.amazon.awssdk</groupId><artifactId>aws-core</artifactId><version>2.25.70</version></item>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
