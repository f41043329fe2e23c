// Sends itself the signal that it is given.
class Main {
    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran on " + args[0])));
        new ProcessBuilder("bash", "-c", "kill -" + args[0] + " $PPID").start().waitFor();
        if (args.length == 1) Thread.sleep(Long.MAX_VALUE);
        System.out.println("went on");
    }
}
