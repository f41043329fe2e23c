vm -cp "$CLASSES:$ASM" --finalization=enabled Main
vm -cp "$CLASSES:$ASM" --finalization=disabled --sun-misc-unsafe-memory-access=deny --illegal-native-access=deny Main
vm -cp "$CLASSES:$ASM" --sun-misc-unsafe-memory-access=perhaps Main
