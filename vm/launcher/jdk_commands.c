#include "vm/launcher/jdk_commands.h"

#include <string.h>

#include "gc/compiler.h"

#define ALL_MODULES "-J--add-modules=ALL-DEFAULT"

static const Tool tools[] = {
    {"java", NULL, true},
    {"jar", "jdk.jartool/sun.tools.jar.Main"},
    {"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main"},
    {"javac", "jdk.compiler/com.sun.tools.javac.Main", true, {ALL_MODULES}},
    {"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main", true, {ALL_MODULES}},
    {"javap", "jdk.jdeps/com.sun.tools.javap.Main", true},
    {"jcmd", "jdk.jcmd/sun.tools.jcmd.JCmd"},
    {"jconsole",
     "jdk.jconsole/sun.tools.jconsole.JConsole",
     false,
     {ALL_MODULES, "-J--add-opens=java.base/java.io=jdk.jconsole", "-J-Djconsole.showOutputViewer",
      "-J-Djdk.attach.allowAttachSelf=true"}},
    {"jdb", "jdk.jdi/com.sun.tools.example.debug.tty.TTY"},
    {"jdeprscan", "jdk.jdeps/com.sun.tools.jdeprscan.Main", true},
    {"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main", true},
    {"jfr", "jdk.jfr/jdk.jfr.internal.tool.Main", true},
    {"jhsdb", "jdk.hotspot.agent/sun.jvm.hotspot.SALauncher"},
    {"jimage", "jdk.jlink/jdk.tools.jimage.Main"},
    {"jinfo", "jdk.jcmd/sun.tools.jinfo.JInfo"},
    {"jlink", "jdk.jlink/jdk.tools.jlink.internal.Main", true, {ALL_MODULES}},
    {"jmap", "jdk.jcmd/sun.tools.jmap.JMap"},
    {"jmod", "jdk.jlink/jdk.tools.jmod.Main", true},
    {"jnativescan", "jdk.jdeps/com.sun.tools.jnativescan.Main", true},
    {"jpackage", "jdk.jpackage/jdk.jpackage.main.Main"},
    {"jps", "jdk.jcmd/sun.tools.jps.Jps"},
    {"jrunscript", "java.scripting/com.sun.tools.script.shell.Main", false, {ALL_MODULES}},
    {"jshell", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider", true},
    {"jstack", "jdk.jcmd/sun.tools.jstack.JStack"},
    {"jstat", "jdk.jcmd/sun.tools.jstat.Jstat"},
    {"jstatd", "jdk.jstatd/sun.tools.jstatd.Jstatd"},
    {"jwebserver", "jdk.httpserver/sun.net.httpserver.simpleserver.JWebServer"},
    {"keytool", "java.base/sun.security.tools.keytool.Main"},
    {"rmiregistry", "java.rmi/sun.rmi.registry.RegistryImpl", false, {"-J-Djava.security.manager=allow"}},
    {"serialver", "jdk.compiler/sun.tools.serialver.SerialVer", true},
};

const Tool *tool_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (strcmp(tools[i].name, name) == 0)
            return &tools[i];
    }
    return NULL;
}
