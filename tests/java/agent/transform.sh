ln -s "$CLASSES" classes
ln -s "$ASM" asm.jar
agent='-javaagent:an agent é.jar'
vm -cp classes:asm.jar Main jars
JAVA_TOOL_OPTIONS="'$agent=first'" vm "$agent=second=2,b" "$agent" -cp classes:asm.jar Main
vm -jar app.jar
