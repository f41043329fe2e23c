// releases: 21-
// The functions and versions that JNI gained after 17.
import static lib.Check.*;

class Main {
    static native int version();
    static native boolean supports(int version);
    static native boolean isVirtual(Object object);
    static native long utfLength(String text);

    public static void main(String[] args) {
        System.loadLibrary("jni-additions");
        show("version", version() >> 16);
        for (int version : new int[] {10, 17, 19, 20, 21, 22, 24, 25}) show("supports " + version, supports(version << 16));
        show("virtual", isVirtual(Thread.currentThread()), isVirtual(Thread.ofVirtual().unstarted(() -> {})), isVirtual(null));
        if (version() >= 24 << 16) show("length", utfLength(""), utfLength("a\0\u00e9\u20ac"));
    }
}
