// Seeded methods whose subroutines share return-address locals, and are called with stacks of equal depth but
// different types. They allocate everywhere, so a wrong stack map shows when every allocation collects.
// With arguments (first seed, count) it tries other seeds.
import static lib.Check.*;

import java.util.*;
import lib.Gen;

class Main {
    public static class Values {
        public static Object box(int value) { return new int[] {value}; }
        public static int unbox(Object box) { return ((int[]) box)[0]; }
    }

    static final String BOX = "invokestatic Main$Values.box(I)L~Object;";
    static final String UNBOX = "invokestatic Main$Values.unbox(L~Object;)I";
    static final int LEVELS = 3;

    /** Local 0 is a hash of all that has happened. Each level has a local for its address and two for a value. */
    static class Program {
        final Random random;
        final StringBuilder finished = new StringBuilder();
        /** By level and stack. A stack has a letter for each value: i, l, a, or a name in brackets for an address. */
        final Map<String, List<Subroutine>> callable = new HashMap<>();
        int labels;

        record Subroutine(String name, String result) {}

        Program(long seed) { random = new Random(seed); }

        static int addressLocal(int level) { return 1 + level; }
        static int valueLocal(int level) { return 1 + LEVELS + 2 * level; }
        char anyType() { return "iala".charAt(random.nextInt(4)); }

        String push(char type) {
            return "iinc 0 77, iload 0, ldc 1103515245, imul, " + (type == 'a' ? BOX : type == 'l' ? "i2l" : "nop") + ", ";
        }

        String consume(char type) {
            return (type == 'a' ? UNBOX : type == 'l' ? "l2i" : "nop") + ", iload 0, bipush 31, imul, iadd, istore 0, ";
        }

        String allocate() { return push('a') + consume('a'); }

        /** A call from `level` of a subroutine of the next level, with a value in a local and some on the stack. */
        String call(int level, String stack) {
            char kept = anyType();
            StringBuilder code = new StringBuilder(push(kept) + kept + "store " + valueLocal(level) + ", ");
            String operands = "";
            for (int i = random.nextInt(3); i > 0; i--) operands += anyType();
            for (char type : operands.toCharArray()) code.append(push(type));
            List<Subroutine> known = callable.computeIfAbsent(level + stack + "/" + operands, key -> new ArrayList<>());
            if (known.isEmpty() || random.nextInt(4) == 0) known.add(subroutine(level, stack, operands));
            Subroutine callee = known.get(random.nextInt(known.size()));
            code.append("jsr " + callee.name + ", " + allocate());
            for (int i = callee.result.length(); i-- > 0; ) code.append(consume(callee.result.charAt(i)));
            return code + "" + kept + "load " + valueLocal(level) + ", " + consume(kept);
        }

        String body(int level, String stack) {
            StringBuilder code = new StringBuilder(allocate());
            for (int i = level == LEVELS ? 0 : level == 0 ? 5 : random.nextInt(2); i > 0; i--) {
                String skip = "skip" + labels++;
                if (random.nextBoolean()) code.append("iload 0, bipush 12, iand, ifeq " + skip + ", ");
                code.append(call(level, stack) + skip + ": nop, ");
            }
            return code.toString();
        }

        Subroutine subroutine(int level, String below, String operands) {
            String name = "sub" + labels++, stack = below + operands, store = "astore " + addressLocal(level) + ", ";
            String code = switch (random.nextInt(6)) {
                case 0 -> "dup, " + store + "pop, " + body(level + 1, stack);
                case 1 -> push('a') + "swap, " + store + consume('a') + body(level + 1, stack);
                case 2 -> body(level + 1, stack + "[" + name + "]") + store;
                case 3 -> {
                    // Another subroutine stores this one's address for it.
                    finished.append(name + "x: astore 15, " + allocate() + store + "ret 15, ");
                    yield "jsr " + name + "x, " + body(level + 1, stack);
                }
                default -> store + body(level + 1, stack);
            };
            String result = operands;
            if (!result.isEmpty() && random.nextInt(3) == 0) {
                code += consume(result.charAt(result.length() - 1));
                result = result.substring(0, result.length() - 1);
            }
            if (random.nextInt(3) == 0) {
                result += anyType();
                code += push(result.charAt(result.length() - 1));
            }
            finished.append(name + ": " + code + "ret " + addressLocal(level) + ", ");
            return new Subroutine(name, result);
        }

        String method() { return "maxs 32 16, " + body(0, "") + "iload 0, ireturn, " + finished; }
    }

    static int run(String code, int calls) throws Throwable {
        var loader = Gen.load(Gen.raw(49, "public T").method("public static f(I)I", code));
        int hash = 0;
        for (int i = 0; i < calls; i++) hash = (Integer) loader.call("T.f", hash + i);
        return hash;
    }

    public static void main(String[] args) throws Throwable {
        String collect = "invokestatic ~System.gc()V, ";
        attempt("an int and a reference under one address local", () -> run(
                "ldc 2000000001, jsr ints, istore 0, iload 0, " + BOX + ", jsr refs, " + UNBOX + ", ireturn, "
                + "ints: astore 1, " + collect + "ret 1, refs: astore 1, " + collect + "ret 1", 2));
        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0;
        int count = args.length > 0 ? Integer.parseInt(args[1]) : 25;
        for (int seed = first; seed < first + count; seed++) {
            // The old verifier refuses a few, in which it loses track of a shared subroutine's callers.
            String code = new Program(seed).method();
            attempt("seed " + seed, () -> run(code, 4));
        }
    }
}
