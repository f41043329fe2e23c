vm -Xlog:class+unload -cp "$CLASSES:$ASM" Main | grep -oE 'unloading class p\.[A-Za-z]+|^counted.*|^status.*' | sort
