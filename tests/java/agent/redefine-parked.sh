vm -cp "$CLASSES" Main
vm -javaagent:agent.jar -cp "$CLASSES" Main
