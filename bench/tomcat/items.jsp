<%@ page contentType="text/html;charset=UTF-8" session="false" trimDirectiveWhitespaces="true" %>
<!DOCTYPE html>
<title>Items for ${param.name}</title>
<table>
<% int total = 0;
   for (int item = 1; item <= 20; item++) {
       total += item * item; %>
<tr><td>Item <%= item %><td><%= item * item %>
<% } %>
</table>
<p>Total <%= total %> for ${param.name}
