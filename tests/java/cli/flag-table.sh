# The name, the value and the last pair of braces of each row that has HotSpot's form.
rows() { sed -nE 's/^ *\w+ (\w+) += (\S*) +\{[^}]+\} \{([^}]+)\}$/\1=\2, \3/p' | grep -E "^($1)="; }

vm -Xms32m -XX:MaxHeapSize=64m -XX:+UseSerialGC -XX:-UsePerfData -XX:+PrintFlagsFinal -version 2>/dev/null |
    rows 'InitialHeapSize|Max(Heap|DirectMemory)Size|UseG1GC|G1HeapRegionSize|G1ReservePercent|InitiatingHeapOcc\w+|UsePerfData'
vm -XX:MaxRAM=1g -XX:MaxRAMPercentage=12.5 -XX:+PrintFlagsFinal -version 2>/dev/null | rows 'MaxHeapSize|MaxRAMPercentage'

vm -Xmx64m -XX:MaxRAMPercentage=12.5 '-XX:OnError=echo %p' -XX:ThreadStackSize=2k -cp "$CLASSES" Main |
    grep -vE '^(Heap dump file created|java.lang.OutOfMemoryError)'
gzip -t 'set é.hprof' && echo "the dump is compressed"
