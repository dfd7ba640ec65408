<!--
  One more jar of an Apache Hadoop release, with what it needs: hadoop-minikdc or hadoop-aws.
  common.sh passes hadoop.version and extra. Nothing is built from this file.
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>keyroute</groupId>
  <artifactId>hadoop-extras</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>${extra}</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
  </dependencies>
</project>
