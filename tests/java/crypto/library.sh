# The dynamic linker gives up at a file that is no library.
mkdir broken && touch broken/libcrypto.so.{3,4}
lenient=-XX:+IgnoreUnrecognizedVMOptions

vm -cp "$CLASSES" Main present
LD_LIBRARY_PATH=$PWD/broken vm $lenient '-Xprint:code=*' -cp "$CLASSES" Main missing >missing
vm $lenient -Xgc:stress -cp "$CLASSES" Main results
vm $lenient '-Xprint:code=*' -cp "$CLASSES" Main results >present
grep -E '^(small|after [a-z ]*|results):|^status' missing
tail -1 present

# Weft prints a method when it first runs. These inner loops run without the library, and never with it.
for method in AESCrypt.implEncryptBlock GHASH.blockMult CounterMode.implCrypt CipherBlockChaining.implEncrypt \
    ChaCha20Cipher.xor Poly1305.processBlock SHA2.implCompress0 BigInteger.montgomerySquare ECOperations.setDouble \
    XECOperations.cswap Ed25519Operations.setDouble MutableElement.setSquare; do
    if grep -q "$method(.*first-level code" present; then echo "$method ran with the library"; fi
    if grep -q 'first-level code' missing && ! grep -q "$method(.*first-level code" missing; then
        echo "$method did not run without the library"
    fi
done
