import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntBinaryOperator;

// Without an argument, hot loops take paths that initialise a class and load others. With one they never do, and so
// none of that may happen, although the pack's plans ask for those paths.
class Dormant {
    static class Telling extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("Burrow")) return super.loadClass(name, resolve);
            System.out.println("asked for " + name);
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader loader = new Telling();
        Class.forName("Burrow$Loaded", false, loader);
        Class.forName("Burrow$Mate", true, loader);
        var work = (IntBinaryOperator) Class.forName("Burrow$Work", true, loader).getConstructor().newInstance();
        int period = args.length == 0 ? 4 : 0;
        Rounds.repeat("results", () -> work.applyAsInt(5000, period));
    }
}

// Only a use of a private member loads this, as the host of its nest.
class Burrow {
    static class Loaded {
        static { System.out.println("initialised"); }

        int value = 3;
    }

    static class Mate {
        private static int secret = 5;
    }

    static class Absent {
        static int value = 7;
    }

    public static class Work implements IntBinaryOperator {
        static int creating(int rounds, int period) {
            int sum = 0;
            for (int i = 0; i < rounds; i++) sum = sum * 31 + (i % 8 < period ? new Loaded().value : i);
            return sum;
        }

        static int prying(int rounds, int period) {
            int sum = 0;
            for (int i = 0; i < rounds; i++) sum = sum * 33 + (i % 8 < period ? Mate.secret : i);
            return sum;
        }

        static int loading(int rounds, int period) {
            int sum = 0;
            for (int i = 0; i < rounds; i++) sum = sum * 35 + (i % 8 < period ? Absent.value : i);
            return sum;
        }

        @Override
        public int applyAsInt(int rounds, int period) {
            return creating(rounds, period) + prying(rounds, period) + loading(rounds, period);
        }
    }
}
