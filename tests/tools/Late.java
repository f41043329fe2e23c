import java.lang.instrument.Instrumentation;

/** An agent that says what it may do. */
public class Late {
    public static void agentmain(String options, Instrumentation instrumentation) {
        String refusal = "none";
        try {
            instrumentation.retransformClasses(Late.class);
        } catch (Exception e) {
            refusal = e.getClass().getSimpleName();
        }
        System.setProperty("late", options + " " + instrumentation.isRedefineClassesSupported() + " "
                + instrumentation.isRetransformClassesSupported() + " "
                + instrumentation.isNativeMethodPrefixSupported() + " " + refusal);
    }

    public static void premain(String options, Instrumentation instrumentation) {
        agentmain(options, instrumentation);
        System.out.println(System.getProperty("late"));
    }

    static native String fromAgent();

    public static void main(String[] args) {
        if (args.length > 0) System.out.println(fromAgent() + ", Original, " + System.getProperty("chosen"));
        if (args.length > 1) System.exit(3);
    }
}
