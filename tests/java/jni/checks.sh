ulimit -c 0
for mistake in none unasked pending critical other-thread deleted-local deleted-global local-as-global null-class \
    object-as-class object-as-string object-as-array field-type static-field instance-field receiver not-throwable \
    element-type overrun; do
    echo "-- $mistake"
    vm -Xcheck:jni -Djava.library.path="$LIBRARIES" -cp "$CLASSES" Main $mistake 2>&1 |
        grep -oE '^(FATAL|WARNING in|Warning: Calling|thrown|survived|status).*' | sed 's/: checked_jni_/: /'
done
