<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.jobmeter</groupId>
    <artifactId>jobmeter</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>jobmeter-node</artifactId>
  <description>The program for every node, and what all commands share: settings, signals and services</description>

  <dependencies>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>1.16.9</version>
    </dependency>
    <dependency>
      <groupId>org.jobmeter</groupId>
      <artifactId>jobmeter-collector</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
      <version>3.30.6</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.jobmeter</groupId>
      <artifactId>jobmeter-schemas</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jobmeter</groupId>
      <artifactId>jobmeter-collector</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <!-- Kafka's and Avro's other codecs, which the collector never uses. -->
          <excludeArtifactIds>zstd-jni,snappy-java,commons-compress,commons-codec,commons-lang3</excludeArtifactIds>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
