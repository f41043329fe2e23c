import java.util.concurrent.Callable;
import java.util.function.LongUnaryOperator;

/** For Copies. Each copy has its own statics, and its own class for the lambda. */
public class Guest implements Callable<Object> {
    static final long FACTOR = Long.parseLong("1111");
    static long steps;

    static long work(LongUnaryOperator step, Object own) {
        long sum = 0;
        for (int i = 0; i < 50_000; i++) {
            sum = step.applyAsLong(sum) + (own instanceof Guest ? FACTOR : 0);
            steps++;
        }
        return sum;
    }

    public Object call() {
        steps = 0;
        return work(sum -> sum * FACTOR + 1, this) + " in " + steps;
    }
}
