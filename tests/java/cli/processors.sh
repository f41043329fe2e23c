vm -cp "$CLASSES" Main
vm -XX:ActiveProcessorCount=3 -cp "$CLASSES" Main
