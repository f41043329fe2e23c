vm -cp "$CLASSES:$ASM" Main write
vm --patch-module java.base=patch -cp "$CLASSES:$ASM" Main
