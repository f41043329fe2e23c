cases() {
    for signal in TERM INT HUP; do
        vm -cp "$CLASSES" Main $signal
    done
    vm -cp "$CLASSES" Main PIPE ignored
    vm -Xrs -cp "$CLASSES" Main TERM
    trap '' HUP # As nohup does.
    vm -cp "$CLASSES" Main HUP ignored
}
# The tests themselves may have been started with some signals ignored.
export -f vm cases
env --default-signal bash -c cases
