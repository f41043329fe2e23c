vm -cp "$CLASSES" Main | grep -oE '^(verbose|status) .*| Main\$[A-Za-z]+ |GC\(' | uniq
