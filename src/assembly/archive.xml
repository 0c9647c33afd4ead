<?xml version="1.0" encoding="UTF-8"?>
<!-- The release archive, built from cli. Every mode is stated, so that the umask has no effect. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
    <format>zip</format>
  </formats>

  <files>
    <file>
      <source>${project.build.directory}/splicesig.jar</source>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/../src/assembly</directory>
      <includes>
        <include>splicesig</include>
      </includes>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../src/assembly</directory>
      <includes>
        <include>launch.sh</include>
      </includes>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/../src/assembly</directory>
      <includes>
        <include>splicesig.service</include>
      </includes>
      <outputDirectory>systemd</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/completion</directory>
      <outputDirectory>completion</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <!-- At their paths in the checkout, so that the docs' links and commands hold in both. -->
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <includes>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>NOTICES.md</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>src/examples/README.md</include>
        <include>src/examples/browser/*</include>
        <include>src/examples/chat/*</include>
        <include>src/examples/keys/*</include>
        <include>src/examples/python/*.py</include>
        <include>src/proto/**</include>
      </includes>
      <outputDirectory/>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
