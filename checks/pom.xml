<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.splicesig</groupId>
    <artifactId>splicesig-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>splicesig-checks</artifactId>
  <description>Tests of the whole: its layers, and the API that its docs show.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <!-- It brings every other module of the product, but for the next two. -->
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-benchmarks</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.splicesig</groupId>
      <artifactId>splicesig-spring-boot-starter</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Lets add-api build the others with -Dquick, and still run a test here. -->
    <profile>
      <id>add-api</id>
      <activation>
        <property>
          <name>splicesig.api.add</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>false</maven.test.skip>
      </properties>
    </profile>
  </profiles>
</project>
