vm -cp "$CLASSES:$ASM" Main write
vm -javaagent:agent.jar -cp "$CLASSES:$ASM" Main agent
vm --patch-module java.base=patch -cp "$CLASSES:$ASM" Main patch
