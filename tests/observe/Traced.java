/** Each kind of value, shuffle and event. It runs none of the JDK's bytecode, which differs between releases. */
class Traced {
    static class Late {
        static long[] counts = {5};
    }

    static synchronized int divide(int a, int b) {
        return a / b;
    }

    static double follow(String text, long wide, float narrow) {
        long before = Late.counts[0]++;
        Object dead = new int[2][1];
        dead = null;
        for (int i = 0; i < 200; i += 200)
            if (wide > before)
                try {
                    divide(1, i);
                } catch (ArithmeticException e) {
                    dead = (Class<?>) Traced.class;
                }
        return narrow * 0.1;
    }

    public static void main(String[] args) {
        // Loads the classes that `follow` needs, but does not initialise Late.
        Class<?> late = Late.class;
        new ArithmeticException();
        System.out.println(follow("a \"b\"\n\u00e9 and more text than is shown", 1L << 40, 2.5f));
    }
}
