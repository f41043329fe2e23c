<!-- Tomcat's defaults, but that the kernel chooses the ports, connections last, and a new WAR is seen at once. -->
<Server port="-1">
  <Listener className="org.apache.catalina.core.JreMemoryLeakPreventionListener"/>
  <Listener className="org.apache.catalina.core.ThreadLocalLeakPreventionListener"/>
  <Service name="Catalina">
    <Connector address="127.0.0.1" port="0" maxKeepAliveRequests="-1" keepAliveTimeout="-1"/>
    <Connector address="127.0.0.1" port="0" maxKeepAliveRequests="-1" SSLEnabled="true" scheme="https" secure="true">
      <SSLHostConfig>
        <Certificate certificateFile="conf/certificate.pem" certificateKeyFile="conf/key.pem"/>
      </SSLHostConfig>
    </Connector>
    <Engine name="Catalina" defaultHost="localhost" backgroundProcessorDelay="1">
      <Host name="localhost" appBase="webapps"/>
    </Engine>
  </Service>
</Server>
