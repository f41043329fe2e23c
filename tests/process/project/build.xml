<project default="test">
  <path id="classes">
    <pathelement location="target/classes"/>
    <pathelement location="/usr/share/java/junit4.jar"/>
  </path>
  <target name="test">
    <copy todir="target/classes">
      <fileset dir="src/main/resources"/>
      <filterchain><expandproperties/></filterchain>
    </copy>
    <javac srcdir="src/main/java" destdir="target/classes" includeantruntime="false"/>
    <javac srcdir="src/test/java" destdir="target/classes" includeantruntime="false" classpathref="classes"
           fork="true"/>
    <junit fork="true" haltonfailure="true" printsummary="true">
      <classpath refid="classes"/>
      <test name="demo.BuildTest"/>
    </junit>
  </target>
</project>
