truncate -s 1G sparse
export ASAN_OPTIONS=allocator_may_return_null=1
ulimit -n 200 -f 2048
vm -Xmx32m -XX:MaxDirectMemorySize=4m -cp "$CLASSES" Main
# HotSpot logs each thread that it fails to start.
vm -Xmx32m -cp "$CLASSES" Main addresses | grep -v '^\[.*warning'
