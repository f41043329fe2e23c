/** Objects: tasks of four kinds pass packets along linked queues, under a scheduler that goes round them. */
public final class TaskQueues {
    private static final class Packet {
        Packet next;
        int hops;
        final int[] data = new int[4];
    }

    private abstract static class Task {
        Task nextTask, receiver;
        private Packet first, last;
        long handled;

        final void offer(Packet packet) {
            packet.next = null;
            packet.hops++;
            if (first == null) first = packet;
            else last.next = packet;
            last = packet;
        }

        final boolean isReady() { return first != null; }

        final void step() {
            Packet packet = first;
            first = packet.next;
            handled++;
            handle(packet);
        }

        abstract void handle(Packet packet);
    }

    private static final class Filler extends Task {
        private int letter;

        @Override
        void handle(Packet packet) {
            for (int i = 0; i < packet.data.length; i++) packet.data[i] = letter = letter == 25 ? 0 : letter + 1;
            receiver.offer(packet);
        }
    }

    private static final class Router extends Task {
        Task other;

        @Override
        void handle(Packet packet) { (packet.data[0] % 3 == 0 ? other : receiver).offer(packet); }
    }

    private static final class Pairer extends Task {
        private Packet waiting;

        @Override
        void handle(Packet packet) {
            if (waiting == null) {
                waiting = packet;
                return;
            }
            packet.data[1] += waiting.data[2];
            receiver.offer(packet);
            receiver.offer(waiting);
            waiting = null;
        }
    }

    private static final class Counter extends Task {
        long total;

        @Override
        void handle(Packet packet) {
            total += packet.data[1] + packet.hops % 4;
            receiver.offer(packet);
        }
    }

    private static long schedule(int steps) {
        Router router = new Router();
        Counter counter = new Counter();
        Task[] tasks = {new Filler(), router, new Pairer(), counter};
        for (int i = 0; i < tasks.length; i++) tasks[i].receiver = tasks[i].nextTask = tasks[(i + 1) % tasks.length];
        router.other = counter;
        for (int i = 0; i < 7; i++) tasks[i % 2].offer(new Packet());
        for (Task task = tasks[0]; steps > 0; task = task.nextTask) {
            for (; task.isReady(); steps--) task.step();
        }
        return counter.total + router.handled;
    }

    public static void main(String[] args) {
        Checksum sum = new Checksum();
        for (int round = 200 * Inputs.scale(args); round > 0; round--) sum.add(schedule(80_000 + round));
        sum.print("tasks");
    }
}
