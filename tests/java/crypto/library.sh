vm -cp "$CLASSES" Main present
# The dynamic linker gives up at a file that is no library.
mkdir broken && touch broken/libcrypto.so.{3,4}
LD_LIBRARY_PATH=$PWD/broken vm -cp "$CLASSES" Main missing
vm -XX:+IgnoreUnrecognizedVMOptions -Xgc:stress -cp "$CLASSES" Main stress
