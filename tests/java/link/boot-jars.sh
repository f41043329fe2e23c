vm -cp "$CLASSES:$ASM" Main
echo "-- appended"
vm -Xbootclasspath/a:truncated.jar:stored.jar:deflated.jar:zip64.jar:comment.jar:script.jar -cp "$CLASSES" Main \
    p.{stored,deflated,zip64,comment,script,truncated} java.util.stored
vm -Xbootclasspath/a:padded.jar:launcher.jar:mimic.jar -cp "$CLASSES" Main p.{padded,launcher,mimic}
echo "-- patched"
vm --patch-module java.base=stored.jar:deflated.jar:zip64.jar:comment.jar:script.jar -cp "$CLASSES" Main \
    java.util.{stored,deflated,zip64,comment,script,absent}
