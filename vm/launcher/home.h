/* A JAVA_HOME whose commands run on Weft. It is links into a JDK, but for two things: lib/server/libjvm.so
 * leads to Weft, and each command in bin is this launcher. They are copies, since programs find a home by
 * following the links from its `java`. */
#pragma once

/* The JDK that `folder` was made from, or null if it is not such a home. The caller frees it. */
char *home_source(const char *folder);

/* Makes the home, or brings it up to date. `launcher` is this executable, beside its libjvm.so. What someone
 * else put in the home stays, and any other folder must be empty. Exits with a message if it cannot. */
void home_create(const char *folder, const char *jdk, const char *launcher);

/* Says what to do if the home's JDK or Weft has changed under it. Exits if it can no longer run. */
void home_check(const char *folder);
