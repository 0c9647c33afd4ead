<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.splicesig</groupId>
    <artifactId>splicesig-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>splicesig-federation</artifactId>
  <description>A node that a server embeds: signed conversations with other servers.</description>

  <dependencies>
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-splice</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>${micrometer.version}</version>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.54.1.0</version>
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
  </dependencies>

  <profiles>
    <!-- The tests hold the bounded codec against the classes that protoc makes from the contract. -->
    <profile>
      <id>reference-codec</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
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
          <!-- The gateway's tests break and inspect its store in the same ways. -->
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>test-jar</goal>
                </goals>
                <configuration>
                  <includes>
                    <include>org/splicesig/federation/HookedSource*</include>
                    <include>org/splicesig/federation/internal/store/jdbc/StoreFile*</include>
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
