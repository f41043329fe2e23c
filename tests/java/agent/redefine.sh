vm -cp "$CLASSES:$ASM" Main
vm -javaagent:agent.jar -cp "$CLASSES:$ASM" Main
