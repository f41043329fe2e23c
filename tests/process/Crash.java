class Crash {
    static native void outer(int how);
    static native void inner(int how);

    static void between(int how) {
        inner(how);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("crash");
        int how = Integer.parseInt(args[0]);
        if (args.length == 1) outer(how);
        Thread thread = new Thread(() -> outer(how), args[1]);
        thread.start();
        thread.join();
    }
}
