for option in -verbose:class -Xlog:class+load; do
    echo "-- $option"
    vm -Xshare:off "$option" -cp "$CLASSES" Main | sed "s|$CLASSES|CLASSES|; /MethodFinder/d" |
        grep -oE '(java\.lang\.Object|Main[$A-Za-z]*) source: [^ ]+|^status.*'
done
echo "-- -Xlog:class+init"
vm -Xlog:class+init -cp "$CLASSES" Main | grep -oE "Initializing 'Main[\$A-Za-z]*'|^status.*"
