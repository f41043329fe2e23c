vm -cp "$CLASSES:$ASM" Main write
echo "-- on the boot class path"
vm -Xbootclasspath/a:. -cp "$CLASSES:$ASM" Main 2>&1 | grep -v WARNING
echo "-- on the class path"
vm -cp "$CLASSES:$ASM:." Main 2>&1 | grep -v WARNING
