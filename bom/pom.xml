<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: its versions of other people's libraries would be imposed on whoever imports this. -->
  <groupId>org.splicesig</groupId>
  <artifactId>splicesig-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>splicesig-bom</name>
  <description>Keeps splicesig's libraries at one version.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-splice</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-native</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-flows</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-schemes</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-federation</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-netty-transport</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.splicesig</groupId>
        <artifactId>splicesig-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- So that "mvn spotless:apply" works at the root. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
