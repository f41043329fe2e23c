/* Finds the JDK whose class library Weft will run. */
#pragma once

/* Returns the JDK's home: WEFT_JDK, else JAVA_HOME, else that of `java` on PATH. Exits with a message if
 * there is none or Weft does not support its version. */
char *jdk_find(void);
