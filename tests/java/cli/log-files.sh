export CLASSPATH=$CLASSES
# The decorations of the first line, with each number as 0.
form() { head -n 1 "$1" | sed -E "s/\[$(hostname) *\]/[host]/; s/ +\]/]/g; s/\] .*/]/; s/[0-9]+/0/g"; }

echo "-- each log goes to its own file"
vm -Xlog:gc:file=gc.log:tags,level,pid,tid,hn,un,tn,um,tm,uptime,utc,time '-Xlog:class+load:file="a:b é.log"' Main
form gc.log
form 'a:b é.log'
echo "$(grep -c 'Main source' gc.log) $(grep -c '] Main source' 'a:b é.log')"
vm -Xlog:class+load:stdout:none Main | grep -o '^Main source'

echo "-- an earlier log is kept, unless filecount is 0"
mkdir again && echo earlier >again/gc.log
vm -Xloggc:again/gc.log -XX:+PrintGCDetails Main 2>&1 | grep -v warning
vm -Xlog:gc:again/gc.log Main
ls again && cat again/gc.log.0
echo earlier >again/gc.log
vm -Xlog:gc:again/gc.log::filecount=0 Main
ls again && grep -c earlier again/gc.log

echo "-- rotation"
mkdir rotated
vm -Xlog:class+load:rotated/load.log::filecount=11,filesize=1k Main
ls rotated | xargs
find rotated -type f -size +1500c

echo "-- names"
mkdir named
vm '-Xlog:gc*,gc+age=trace,safepoint:file=named/gc-%p-%t.log:utctime,pid,tags:filecount=32,filesize=64m' Main
ls named | sed -E 's/[0-9]+/0/g'
vm -Xlog:gc:absent/gc.log Main 2>&1 | grep ^status
