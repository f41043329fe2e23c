vm -XX:MaxMetaspaceSize=12m -cp "$CLASSES:$ASM" Main
vm -XX:MaxMetaspaceSize=12m -Xnoclassgc -XX:+ExitOnOutOfMemoryError -cp "$CLASSES:$ASM" Main
