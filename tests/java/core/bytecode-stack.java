// Operand-stack shapes that break translation to registers: every dup form, and loads whose source changes before use.
import static lib.Check.*;

import lib.Gen;
import lib.Loader;

class Main {
    /**
     * Pushes the values (I int, J long, D double, S string), runs the operation, and prints the stack it leaves, top
     * first.
     */
    static void shuffle(String before, String operation, String after) {
        StringBuilder code = new StringBuilder();
        for (int i = 0; i < before.length(); i++) code.append(switch (before.charAt(i)) { case 'I' -> "iload 0, ldc " + (i + 1) + ", iadd, "; case 'J' -> "ldc " + (i + 1) * 10_000_000_001L + "L, "; case 'D' -> "ldc " + (i + 1.5) + "D, "; default -> "ldc 's" + (i + 1) + ", "; });
code.append(operation).append(", ldc '|, astore 1");
for (int i = after.length() - 1; i >= 0; i--) code.append(", invokestatic ~String.valueOf(" + (after.charAt(i) == 'S' ? "L~Object;" : after.charAt(i)) + ")L~String;, aload 1, swap, invokevirtual ~String.concat(L~String;)L~String;, ldc '|, invokevirtual ~String.concat(L~String;)L~String;, astore 1");
                    run(before + " " + operation, "(I)L~Object;", code + ", aload 1, areturn", 0);
}
static void run(String label, String descriptor, String code, Object... args) {
                Loader l = Gen.load(
                        Gen.of("public T")
                                .ctor()
                                .field("static s:I")
                                .field("v:I")
                                .method("static bump()I",
                                        "getstatic T.s:I, iconst_1, iadd, dup, putstatic T.s:I, ireturn")
                                .method("static minus(II)I",
                                        "iload 0, iload 1, isub, iconst_0, istore 0, iconst_0, istore 1, ireturn")
                                .method("static f" + descriptor, code));
                hot(label, () -> l.call("T.f", args));
}

public static void main(String[] args) throws Throwable {
                for (String row :
                        ("IS swap SI,IS dup ISS,IS dup_x1 SIS,ISI dup_x2 IISI,JS dup_x2 SJS,IS dup2 ISIS,J dup2 JJ,ISI dup2_x1 SIISI,SD dup2_x1 DSD,")
                                .concat("ISSI dup2_x2 SIISSI,ISJ dup2_x2 JISJ,DIS dup2_x2 ISDIS,JD dup2_x2 DJD,JIS pop2 J,SD pop2 S")
                                .split(",")) {
                    String[] w = row.split(" ");
                    shuffle(w[0], w[1], w[2]);
                }
                run("iinc under a load", "(I)I", "iload 0, iinc 0 5, iload 0, isub, ireturn", 7);
                run("store under two loads", "(I)I",
                        "iload 0, iload 0, iconst_2, istore 0, imul, iload 0, iadd, ireturn", 7);
                run("swap through the stack", "(II)I",
                        "iload 0, iload 1, istore 0, istore 1, iload 0, bipush 10, imul, iload 1, iadd, ireturn", 1, 2);
                run("result stored over a pending load", "(II)I",
                        "iload 0, iload 0, iload 1, iadd, istore 0, iload 0, imul, ireturn", 3, 4);
                run("dup then store", "(I)I",
                        "iload 0, iconst_1, iadd, dup, istore 0, iinc 0 10, iload 0, imul, ireturn", 2);
                run("upper half of a long overwritten", "(J)J",
                        "lload 0, iconst_m1, istore 1, iload 1, i2l, ladd, lreturn", 5L << 32);
                run("long stored across two pending ints", "(II)I",
                        "iload 0, iload 1, ldc -1L, lstore 0, isub, ireturn", 9, 4);
                run("overlapping long move", "(JI)J", "lload 0, lstore 1, lload 1, lstore 0, lload 0, lreturn",
                        0x1234567890L, 1);
                run("reference slot reused for an int", "(L~String;)I",
                        "aload 0, iconst_1, istore 0, invokevirtual ~String.length()I, iload 0, iadd, ireturn", "four");
                run("static read before a call", "()I",
                        "iconst_5, putstatic T.s:I, getstatic T.s:I, invokestatic T.bump()I, isub, ireturn");
                run("field read before a write", "()I",
                        "new T, dup, invokespecial T.<init>()V, astore 0, aload 0, getfield T.v:I, aload 0, iconst_3, putfield T.v:I, aload 0, getfield T.v:I, isub, ireturn");
                run("element read before a write", "()I",
                        "iconst_1, newarray int, astore 0, aload 0, iconst_0, iaload, aload 0, iconst_0, iconst_4, iastore, aload 0, iconst_0, iaload, isub, ireturn");
                run("callee overwrites its parameters", "(II)I",
                        "iload 0, iload 1, invokestatic T.minus(II)I, iload 0, imul, iload 1, iadd, ireturn", 9, 4);
                for (int x = 0; x < 2; x++) {
                    run("pending load, store on one path", "(II)I",
                            "iload 1, iload 0, ifeq join, bipush 100, istore 1, join: iload 1, iadd, ireturn", x, 7);
                    run("stacks merge from different sources", "(IJ)J",
                            "lload 1, iload 0, ifeq other, lload 1, iconst_2, goto join, other: ldc 3L, iload 0, join: lshl, lsub, lreturn",
                            x, 50L);
                    run("swapped on one path", "(III)I",
                            "iload 1, iload 2, iload 0, ifeq join, swap, join: isub, ireturn", x, 9, 2);
                    run("jump between compare and branch", "(I)I",
                            "iload 0, ifeq zero, lconst_0, lconst_1, lcmp, test: ifge no, iconst_1, ireturn, zero: iconst_5, goto test, no: iconst_2, ireturn",
                            x);
                    run("uninitialised object across a branch", "(I)L~Object;",
                            "new ~StringBuilder, astore 1, aload 1, iload 0, ifeq b, ldc 'a, goto c, b: ldc 'b, c: invokespecial ~StringBuilder.<init>(L~String;)V, aload 1, areturn",
                            x);
                }
                run("loop carried on the stack", "(I)I",
                        "iconst_0, iconst_1, top: dup_x1, iadd, iinc 0 -1, iload 0, ifgt top, swap, pop, ireturn", 20);
                run("return over leftovers", "()I", "ldc 1L, ldc 'x, iconst_3, ireturn");
                run("narrowing stores", "(I)I",
                        "iconst_1, newarray byte, dup, iconst_0, iload 0, bastore, iconst_0, baload, iconst_1, newarray boolean, dup, iconst_0, iload 0, bastore, iconst_0, baload, iadd, ireturn",
                        0x1fe);
}
    }
