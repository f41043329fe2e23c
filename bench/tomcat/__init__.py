"""Tomcat as server.py runs it, and the application that it serves."""
