export CLASSPATH=$CLASSES
ulimit -n 500 && ulimit -Sn 300
vm -Xss4m Main trace boxes files
vm -Xss4m -XX:MaxJavaStackTraceDepth=5 -XX:ActiveProcessorCount=7 -XX:AutoBoxCacheMax=1000 -XX:-MaxFDLimit \
    Main trace processors boxes files
for depth in 2000 0; do vm -Xss4m -XX:MaxJavaStackTraceDepth=$depth Main trace; done

echo "-- files of options"
printf '%s\r\n' '-Da=file -Db=file' '"-Dc=two words"' '-XX:ActiveProcessorCount=5' >'vm options é'
vm -Da=line '-XX:VMOptionsFile=vm options é' -Db=line Main a b c processors
printf '# a comment\nActiveProcessorCount=6\n+UseSerialGC MaxJavaStackTraceDepth=9\n' >flags
vm -Xss4m -XX:MaxJavaStackTraceDepth=4 -XX:Flags=flags Main processors trace
echo -XX:VMOptionsFile=nested >nested
for option in -XX:VMOptionsFile=absent -XX:VMOptionsFile=nested -XX:Flags=absent; do
    vm $option Main a 2>&1 | grep ^status
done

echo "-- the heap that start scripts read"
vm -XX:+PrintFlagsFinal -XX:MaxRAM=1g -XX:MaxRAMPercentage=50 Main | awk '$2 == "MaxHeapSize" { print $1, $3, $4 }'
vm -XX:+PrintFlagsFinal -XX:+DisplayVMOutputToStderr Main 2>/dev/null
vm -Xmx64m -XX:+PrintCommandLineFlags -XX:NewRatio=3 Main | grep -oE -- '-XX:(MaxHeapSize|NewRatio)=[0-9]+'
vm -XX:+PrintVMOptions -XX:NewRatio=3 Main
vm --illegal-access=permit Main 2>&1 | grep -oE 'Ignoring option.*|^status.*'
