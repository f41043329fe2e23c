// releases: 21-
// Virtual threads leave their carriers at the end of a chain of packed calls, and go on with all their values.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

class Yielding {
    static double dive(int depth, long seed, Thread self) {
        long[] mine = {seed};
        for (int i = 0; i < 200; i++) mine[0] = mine[0] * 31 + i;
        double half = mine[0] / 2.0;
        if (depth % 10 == 0) Thread.yield();
        double below = depth == 0 ? 0 : dive(depth - 1, mine[0], self);
        return Thread.currentThread() == self ? below / 3 + half + mine[0] : Double.NaN;
    }

    static List<Double> round() throws Exception {
        List<Future<Double>> tasks = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            long seed = i;
            var task = new FutureTask<>(() -> dive(40, seed, Thread.currentThread()));
            Thread.startVirtualThread(task);
            tasks.add(task);
        }
        List<Double> results = new ArrayList<>();
        for (var task : tasks) results.add(task.get());
        return results;
    }

    public static void main(String[] args) throws Exception {
        Rounds.repeat("dives", Yielding::round);
    }
}
