/* Finds the JDK whose class library Weft will run. */
#pragma once

/* Returns the JDK's home: WEFT_JDK, else JAVA_HOME, else that of `java` on PATH. Exits with a message if
 * there is none or Weft does not support its version. */
char *jdk_find(void);

/* A value from the JDK's `release` file, in memory from malloc; null if it has none. */
char *jdk_release_value(const char *home, const char *key);
