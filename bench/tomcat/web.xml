<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <context-param>
    <param-name>version</param-name>
    <param-value>@VERSION@</param-value>
  </context-param>
  <servlet>
    <servlet-name>catalog</servlet-name>
    <servlet-class>Catalog</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>catalog</servlet-name>
    <url-pattern>/hello</url-pattern>
    <url-pattern>/about</url-pattern>
  </servlet-mapping>
</web-app>
