<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.splicesig</groupId>
    <artifactId>splicesig-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>splicesig-netty-transport</artifactId>
  <description>A node on the network: WebSocket links, and the gateway.</description>

  <properties>
    <jackson.version>2.23.0</jackson.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-federation</artifactId>
    </dependency>
    <!-- It brings nothing more: a gateway with a key in AWS KMS adds the AWS SDK itself. -->
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-kms</artifactId>
    </dependency>
    <!-- The gateway does not use it. A program that runs one gets its client too. -->
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
      <version>${netty.version}</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tomlj</groupId>
      <artifactId>tomlj</artifactId>
      <version>2.2.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>

    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>2.0.8</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
      <version>${jackson.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- The chat page, which every gateway serves. -->
      <resource>
        <directory>../src/examples/chat</directory>
        <targetPath>org/splicesig/gateway/internal/api/chat</targetPath>
      </resource>
    </resources>
  </build>

  <profiles>
    <!-- The tests hold the bounded codec against the classes that protoc makes from the contract. -->
    <profile>
      <id>reference-codec</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.splicesig</groupId>
          <artifactId>splicesig-federation</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>io.github.ascopes</groupId>
            <artifactId>protobuf-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>generate-test</goal>
                </goals>
                <configuration>
                  <sourceDirectories>
                    <sourceDirectory>${project.basedir}/../src/proto</sourceDirectory>
                  </sourceDirectories>
                  <includes>
                    <include>splicesig/v1/federation.proto</include>
                  </includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
