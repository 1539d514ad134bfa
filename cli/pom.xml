<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fairlead</groupId>
    <artifactId>fairlead</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>fairlead-cli</artifactId>
  <description>The commands that people type</description>

  <dependencies>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-provider</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-proxy</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-provider</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-server-mock</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
