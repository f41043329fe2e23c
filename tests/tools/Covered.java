import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** A real library's work, long enough to be optimised, for a coverage agent to watch. */
class Covered {
    public static void main(String[] args) throws Exception {
        long total = 0;
        for (int round = 0; round < 20; round++) {
            ClassWriter writer = new ClassWriter(round < 19 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
            new ClassReader("org.objectweb.asm.ClassReader").accept(writer, 0);
            total += java.util.Arrays.hashCode(writer.toByteArray());
        }
        System.out.println(total);
    }
}
