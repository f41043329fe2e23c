import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import sun.misc.Unsafe;

/** Prints what the VM says of its references and its heap, after a collection has moved some objects. */
public class Width {
    public static void main(String[] arguments) {
        Object[] kept = new Object[100_000];
        for (int i = 0; i < kept.length; i++) kept[i] = new int[] {i};
        System.gc();
        long sum = 0;
        for (Object each : kept) sum += ((int[]) each)[0];
        var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.out.println(sum + " scale=" + Unsafe.ARRAY_OBJECT_INDEX_SCALE + " compressed="
                + diagnostics.getVMOption("UseCompressedOops").getValue() + " max="
                + (Runtime.getRuntime().maxMemory() >> 30) + "g home=" + System.getProperty("java.home"));
    }
}
