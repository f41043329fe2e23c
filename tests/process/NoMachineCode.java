import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/** Does all that tempts a VM to make machine code, then lists the executable memory that no file backs. */
class NoMachineCode {
    static native boolean canMapWritableCode();
    static native double sum(int a, long b, int c, long d, int e, long f, int g, float h, double i);
    static native int callBack(IntSupplier supplier);

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("probe");
        AtomicLong total = new AtomicLong();
        List<Thread> threads = IntStream.range(0, 4).mapToObj(id -> new Thread(() -> {
            for (int i = 0; i < 20_000; i++) total.addAndGet(callBack(() -> id));
        })).toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        MethodHandle max = MethodHandles.lookup().findStatic(
                Math.class, "max", MethodType.methodType(int.class, int.class, int.class));
        System.out.println(total + " " + sum(1, 2, 3, 4, 5, 6, 7, 0.5f, 0.25) + " " + (int) max.invokeExact(3, 4));

        System.out.println("writable code allowed: " + canMapWritableCode());
        System.out.println("generated code: "
                + Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(NoMachineCode::isGenerated).toList());
    }

    static boolean isGenerated(String mapping) {
        String[] fields = mapping.split(" +", 6);
        String permissions = fields[1], name = fields.length > 5 ? fields[5] : "";
        if (!permissions.contains("x") || name.equals("[vdso]") || name.equals("[vsyscall]")) return false;
        return permissions.contains("w") || !name.startsWith("/") || name.endsWith("(deleted)");
    }
}
