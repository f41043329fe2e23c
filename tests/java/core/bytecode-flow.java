// Control flow that javac never emits: subroutines, wide forms, irreducible loops, odd handlers and odd switches.
import static lib.Check.*;

import java.util.*;
import lib.Gen;
import lib.Loader;

class Main {
    static void run(String label, Gen g, String code, int... inputs) {
        Loader l = Gen.load(g.method("static f(I)I", code));
        hot(label, () -> {
            List<String> out = new ArrayList<>();
            for (int x : inputs) out.add(outcome(() -> l.call("T.f", x)));
            return out;
        });
    }
    static Gen old() { return Gen.raw(49, "public T"); }
    static Gen now() { return Gen.of("public T"); }

    public static void main(String[] args) throws Throwable {
        run("subroutine, three callers", old(),
                "jsr sub, jsr sub, iinc 0 1, jsr sub, iload 0, ireturn, sub: astore 1, iload 0, iconst_3, imul, istore 0, ret 1",
                1, 2);
        run("nested subroutines", old(),
                "jsr a, iload 0, ireturn, a: astore 1, jsr b, jsr b, iinc 0 100, ret 1, b: astore 2, iinc 0 1, ret 2",
                0);
        run("stack kept across jsr", old(), "iload 0, jsr sub, iload 0, isub, ireturn, sub: astore 1, iinc 0 5, ret 1",
                1);
        run("subroutine left by goto", old(),
                "jsr sub, iconst_1, ireturn, sub: astore 1, iload 0, ifne out, ret 1, out: iconst_2, ireturn", 0, 1);
        run("local of two types across jsr", old(),
                "iload 0, ifeq n, ldc 'abc, astore 2, jsr sub, aload 2, invokevirtual ~String.length()I, ireturn, n: bipush 9, istore 2, jsr sub, iload 2, ireturn, sub: astore 1, ret 1",
                0, 1);
        run("old finally", old(),
                "try a b h any, a: bipush 12, iload 0, idiv, istore 3, b: jsr fin, iload 3, ireturn, h: astore 2, jsr fin, aload 2, athrow, fin: astore 1, iinc 0 1, ret 1",
                4, 0);
        run("version 50 without frames", Gen.raw(50, "public T"),
                "jsr sub, iload 0, ireturn, sub: astore 1, iinc 0 1, ret 1", 1);
        run("wide", old(),
                "maxs 4 3000, iload 0, istore 300, iinc 300 -30000, iinc 0 200, ldc 5L, lstore 2998, ldc 2.0D, dstore 255, jsr sub, iload 300, iload 0, iadd, lload 2998, l2i, iadd, dload 255, d2i, iadd, ireturn, sub: astore 1000, ret 1000",
                1);
        run("far jumps", now(),
                "iload 0, ifeq end, top: iinc 0 1, goto test, " + "iinc 0 9, ".repeat(11_500)
                        + "test: iload 0, iconst_5, if_icmplt top, end: iload 0, ireturn",
                0, 1);
        run("deep stack", now(), "iload 0, iinc 0 1, ".repeat(400) + "iadd, ".repeat(399) + "ireturn", 1);
        run("irreducible loop", now(),
                "iconst_0, iload 0, iconst_1, iand, ifeq b, a: iconst_3, iadd, iinc 0 -1, iload 0, ifle end, b: iconst_2, imul, iinc 0 -1, iload 0, ifgt a, end: ireturn",
                5, 6, 0);
        run("block reached only backwards", now(),
                "iload 0, goto late, early: iconst_2, imul, ireturn, late: iconst_1, iadd, goto early", 4);
        run("loop back to instruction 0", now(), "top: iinc 0 7, iload 0, bipush 50, if_icmplt top, iload 0, ireturn",
                0);
        run("handler before its range", now(),
                "try a b h any, goto a, h: pop, iinc 0 1, a: bipush 10, iload 0, idiv, b: ireturn", 0, 2);
        run("fall into a handler", now(),
                "try a h h any, a: iconst_1, iload 0, idiv, pop, aconst_null, h: ifnull n, iconst_1, ireturn, n: iconst_2, ireturn",
                0, 1);
        run("handler covers itself", now(),
                "try h e h any, aconst_null, h: pop, iinc 0 1, iconst_1, iload 0, iconst_3, idiv, idiv, e: pop, iload 0, ireturn",
                0);
        run("range ends before the division", now(),
                "try a b h any, a: iconst_1, iload 0, b: idiv, ireturn, h: iconst_m1, ireturn", 0);
        run("range holds only the division", now(),
                "try a b h any, iconst_1, iload 0, a: idiv, b: ireturn, h: iconst_m1, ireturn", 0);
        run("table order beats nesting", now(),
                "try a d wide ~Exception, try b c narrow ~ArithmeticException, a: iconst_1, b: iload 0, idiv, c: nop, d: ireturn, narrow: iconst_2, ireturn, wide: iconst_3, ireturn",
                0);
        run("failed store leaves the local", now(),
                "try a b h any, bipush 7, istore 1, a: iconst_1, iload 0, idiv, istore 1, b: iconst_0, ireturn, h: iload 1, ireturn",
                0);
        int min = Integer.MIN_VALUE, max = Integer.MAX_VALUE;
        String arms = ", a: iconst_1, iadd, ireturn, b: iconst_2, iadd, ireturn, d: ireturn";
        for (int pad = 0; pad < 4; pad++) {
            run("tableswitch", now(),
                    "nop, ".repeat(pad) + "bipush 10, iload 0, tableswitch " + (pad % 2 == 0 ? min : max - 1) + " d a b"
                            + arms,
                    min, min + 1, -1, 0, max - 1, max);
            run("lookupswitch", now(),
                    "nop, ".repeat(pad) + "bipush 10, iload 0, lookupswitch d " + min + " a 0 b " + max + " a" + arms,
                    min, -1, 0, 1, max);
        }
        run("empty lookupswitch", now(), "iload 0, dup, lookupswitch d, d: ireturn", 3);
        run("monitors released out of order", now(),
                "ldc 'a, dup, astore 1, monitorenter, ldc 'b, dup, astore 2, monitorenter, aload 1, monitorexit, aload 2, invokestatic ~Thread.holdsLock(L~Object;)Z, aload 2, monitorexit, ireturn",
                0);
        run("exit without enter", now(), "ldc 'c, monitorexit, iconst_0, ireturn", 0);
    }
}
