vm --enable-preview -cp "$CLASSES" Instance
for version in "0 0" "1 0" "0 -1" "-1 -1"; do
    echo "-- $version"
    vm -cp "$CLASSES" Main "$CLASSES/Greeter.class" $version
    for options in "" --enable-preview; do
        vm $options Greeter 2>&1 | grep -E 'greeted|Unsupported|status' | sed -E 's/ [0-9]{2}\./ N./g'
    done
done
