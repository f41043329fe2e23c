ulimit -c 0
run() {
    echo "-- $*"
    vm -Xmx16m -cp "$CLASSES" "$@" >output 2>errors
    sed "s/\b$(sed -n 's/^pid //p' output)\b/PID/g" output
}
run -XX:+ExitOnOutOfMemoryError Main heap
run -XX:+ExitOnOutOfMemoryError -XX:MaxDirectMemorySize=3m Main direct
run '-XX:OnOutOfMemoryError=echo first %p 100%%; echo second' Main heap heap
run '-XX:OnOutOfMemoryError=kill -9 %p' Main heap
run -XX:+CrashOnOutOfMemoryError Main heap | grep -E '^(--|Aborting|caught|hook|status)'
