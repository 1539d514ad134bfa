<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.fairlead</groupId>
    <artifactId>fairlead</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>fairlead-e2e</artifactId>
  <description>The lab, end-to-end tests, benchmarks and the demo</description>

  <properties>
    <!-- ./dev node runs these. -->
    <excludedGroups>node,laptop</excludedGroups>
    <e2e.java>${project.basedir}/sandbox/bin/java</e2e.java>
    <!-- The lab's tests share one lab, and so one JVM. -->
    <e2e.forks>1</e2e.forks>
    <e2e.mustRunTests>false</e2e.mustRunTests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-dist</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-operator</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-speaker</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-balancer</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <!-- Built first, and kept off the class path: the lab loads its jar as the chart does. -->
    <dependency>
      <groupId>io.fairlead</groupId>
      <artifactId>fairlead-haproxy-provider</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/classpath</outputFile>
              <includeScope>runtime</includeScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The tests' JVM starts inside the lab's private namespaces. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <jvm>${e2e.java}</jvm>
          <forkCount>${e2e.forks}</forkCount>
          <failIfNoTests>${e2e.mustRunTests}</failIfNoTests>
          <systemPropertyVariables>
            <junit.jupiter.testclass.order.default>org.junit.jupiter.api.ClassOrderer$OrderAnnotation</junit.jupiter.testclass.order.default>
          </systemPropertyVariables>
          <environmentVariables>
            <JAVA_HOME>${java.home}</JAVA_HOME>
          </environmentVariables>
          <workingDirectory>${project.parent.basedir}</workingDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
