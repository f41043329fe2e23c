// releases: 17-21
// -Xcheck:jni names each mistake that native code can make, and is silent about correct code.
class Main {
    static int count;
    int number = 7;

    static native void mistake(String name, Main object, int[] numbers);

    static void quiet() {}

    static void loud() { throw new IllegalStateException(); }

    void takes(long first, float second, Object third) {}

    public static void main(String[] args) throws Exception {
        System.loadLibrary("checks");
        int[] numbers = new int[4];
        try {
            mistake(args[0], new Main(), numbers);
        } catch (IllegalStateException e) {
            System.out.println("thrown");
        }
        mistake("none", new Main(), numbers);
        System.out.println("survived " + numbers[3]);
    }
}
