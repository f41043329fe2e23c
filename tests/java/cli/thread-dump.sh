dump=$(mktemp)
vm -cp "$CLASSES" Main "$dump" >"$dump"
# The program's own threads and frames, less addresses and figures.
awk '/^"|^Found|^Heap/ { own = /^"case-/ } own || /^Found|^=|^Java stack|^status/' "$dump" |
    sed -E 's/ #[0-9]+/ #/; s/(os_prio|cpu|elapsed)=-?[0-9.]+/\1=/g; s/0x[0-9a-f]+/0x/g; s/base@[^/]+/base@/' |
    sed -E 's/sleep(Nanos)?0/sleep/; s/# \[([0-9]+)\](.*nid=)\1/# [N]\2N/' |
    grep -E '^("|  |Found|Java stack|=|status)|^.(- |at Main\.[a-z]+Then|at java.lang.Thread.sleep\(.*Native)'
rm "$dump"
