// Ends in the way its argument names; exit-assert.sh checks the statuses and the assertion switches.
import static lib.Check.*;

class Main {
    static class Other {
        static boolean on() {
            boolean on = false;
            assert on = true;
            return on;
        }
    }

    public static void main(String[] args) throws Throwable {
        if (args[0].equals("assert")) {
            boolean on = false;
            assert on = true;
            show("assertions", on, Other.on(), lib.Check.class.desiredAssertionStatus(),
                    java.util.BitSet.class.desiredAssertionStatus());
            return;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> show("hook", args[0])));
        switch (args[0]) {
            case "exit":
                try {
                    System.exit(Integer.parseInt(args[1]));
                } finally {
                    show("finally", "ran");
                }
                break;
            case "halt":
                Runtime.getRuntime().halt(9);
                break;
            case "throw":
                throw new Error();
            case "worker-throws":
                new Thread(() -> { throw new Error(); }).start();
                break;
            case "worker-exits":
                spawn(() -> System.exit(5));
                while (true) {}
            case "signal":
                System.out.println("waiting");
                new ProcessBuilder("bash", "-c", "kill -TERM " + ProcessHandle.current().pid()).start();
                Thread.sleep(20_000);
                break;
            case "stdin":
                show("read", new String(System.in.readAllBytes()).trim());
                break;
        }
    }
}
