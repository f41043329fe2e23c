/** Runs a loop of 16 bytecodes, the callee's among them, with one virtual call. Two threads share the rounds. */
class Counted extends Thread {
    int rounds, step = 3, sum;

    int step() {
        return step;
    }

    @Override
    public void run() {
        int total = 0;
        for (int i = 0; i < rounds; i++)
            total += step() ^ i;
        sum = total;
    }

    public static void main(String[] args) throws InterruptedException {
        Counted first = new Counted(), second = new Counted();
        first.rounds = second.rounds = Integer.parseInt(args[0]) / 2;
        first.start();
        second.run();
        first.join();
        System.exit(first.sum == second.sum ? 7 : 1);
    }
}
