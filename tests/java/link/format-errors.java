// Malformed class files are refused with the right error and never crash the VM (JVMS 4.8).
import static lib.Check.*;

import java.util.*;
import org.objectweb.asm.*;
import lib.Gen;
import lib.Loader;

class Main {
    static Object link(byte[] bytes) throws Exception {
        return Class.forName("T", true, new Loader().add("T", bytes)).getName();
    }
    static void check(String label, Gen g) { attempt(label, () -> link(g.bytes())); }
    static Gen t() { return Gen.raw(61, "public T"); }
    static Gen face() { return Gen.raw(61, "public abstract interface T"); }
    static byte[] good() {
        return t().ctor().field("static final marker:J", 5L).method("static f()I", "sipush 4660, ireturn").bytes();
    }
    static void patched(String label, int at, int... values) {
        byte[] bytes = good();
        for (int v : values) bytes[at++] = (byte) v;
        attempt(label, () -> link(bytes));
    }

    public static void main(String[] args) throws Throwable {
        byte[] good = good();
        String text = new String(good, "ISO-8859-1");
        attempt("intact", () -> link(good));
        Set<String> outcomes = new TreeSet<>();
        for (int n = 0; n < good.length; n++) {
            byte[] cut = Arrays.copyOf(good, n);
            outcomes.add(outcome(() -> link(cut)));
        }
        show("every truncation", outcomes);
        attempt("trailing byte", () -> link(Arrays.copyOf(good, good.length + 1)));
        patched("magic", 3, 0);
        patched("the next version", 7, Runtime.version().feature() + 45);
        patched("version 44", 7, 44);
        patched("minor 1", 5, 1);
        patched("preview", 4, 255, 255);
        patched("version 45.3", 5, 3, 0, 45);
        patched("empty pool", 8, 0, 0);
        patched("unknown tag", 10, 2);
        patched("zero byte in a string", text.indexOf("marker"), 0);
        patched("bad UTF-8", text.indexOf("marker"), 0xf8);
        int header = new org.objectweb.asm.ClassReader(good).header, code = text.indexOf("\u0011\u00124");
        patched("this_class out of range", header + 2, 127, 0);
        patched("this_class is a string", header + 2, 0, 1);
        patched("no superclass", header + 4, 0, 0);
        patched("code length 0", code - 4, 0, 0, 0, 0);
        patched("code length huge", code - 4, 127, 0, 0, 0);
        patched("attribute length huge", code - 12, 255, 255, 255, 255);
        check("final abstract class", Gen.raw(61, "final abstract T"));
        check("final interface", Gen.raw(61, "final abstract interface T"));
        check("interface with a superclass", Gen.raw(61, "abstract interface T extends ~Number"));
        check("array superclass", Gen.raw(61, "T extends [I"));
        check("interface listed twice", Gen.raw(61, "abstract T implements ~Runnable ~Runnable"));
        for (String f : List.of("public private x:I", "final volatile x:I", "x:V", "x:L~String", "x:II", "a.b:I",
                     "x:"
                             + "[".repeat(256) + "I",
                     "x:"
                             + "[".repeat(255) + "I",
                     "odd-name<>:I"))
            check("field " + f.replaceAll("\\[{9,}", f.length() - 3 + "*["), t().field(f));
        check("duplicate field", t().field("x:I").field("x:I"));
        check("same name, other type", t().field("x:I").field("x:J"));
        check("mistyped ConstantValue", t().field("static final x:I", "text"));
        check("instance field in an interface", face().field("public x:I"));
        for (String m : List.of("public protected f()V", "abstract f()V", "native f()V", "static <init>()V",
                     "<init>()I", "<f>()V", "f(V)V", "f()", "<clinit>()V"))
            check("method " + m, t().method(m, "return"));
        check("no code", t().method("f()V", null));
        check("duplicate method", t().method("f()V", "return").method("f()V", "return"));
        check("final interface method", face().method("public final f()V", "return"));
        check("default method in version 51", Gen.raw(51, "abstract interface T").method("public f()V", "return"));
        check("255 argument slots",
                t().method("static native f("
                                + "J".repeat(127) + "I)V",
                        null));
        check("256 argument slots",
                t().method("native f("
                                + "J".repeat(127) + "I)V",
                        null));
        check("empty handler range", t().method("static f()V", "try a a a any, a: return"));
        Gen unknown = t();
        unknown.writer.newUTF8("Marker");
        unknown.writer.visitAttribute(new org.objectweb.asm.Attribute("Unknown") {
            protected org.objectweb.asm.ByteVector write(ClassWriter w, byte[] c, int n, int s, int l) {
                return new org.objectweb.asm.ByteVector().putInt(-1);
            }
        });
        check("unknown attribute is ignored", unknown);
    }
}
