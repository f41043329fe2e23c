// An object whose constructor never ran has null in its final fields. Code that the VM has replaced throws as
// the JDK's own does, and so does any code that is given a blank string.
import static lib.Check.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

class Main {
    static final sun.misc.Unsafe UNSAFE = unsafe();
    static final String BLANK = blank(String.class);

    record Named(String name) {}

    static sun.misc.Unsafe unsafe() {
        try {
            Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (sun.misc.Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static <T> T blank(Class<T> type) {
        try {
            return type.cast(UNSAFE.allocateInstance(type));
        } catch (InstantiationException e) {
            throw new AssertionError(e);
        }
    }

    /** Prints the positions of the calls that do anything but throw NullPointerException. */
    static void refuse(String label, Call... calls) {
        List<String> others = new ArrayList<>();
        for (int i = 0; i < calls.length; i++) {
            String outcome = outcome(calls[i]);
            if (!outcome.equals("throws NullPointerException")) others.add(i + " " + outcome);
        }
        show(label, calls.length, others);
    }

    static void strings(String label, String a, String b) {
        refuse(label, () -> a.equals(b), () -> a.compareTo(b), () -> a.compareToIgnoreCase(b), () -> a.startsWith(b),
                () -> a.endsWith(b), () -> a.regionMatches(0, b, 0, 1), () -> a.equalsIgnoreCase(b),
                () -> a.indexOf(b), () -> a.indexOf(b, 1), () -> a.lastIndexOf(b), () -> a.contains(b),
                () -> a.replace(b, "x"), () -> a.concat(b), () -> a + b, () -> a + 1 + (Object) b,
                () -> String.join(a, b, b), () -> new StringBuilder(a).append(b),
                () -> new StringBuilder(a).insert(0, b), () -> new StringBuilder(a).indexOf(b));
    }

    /** Once this is hot, the length is worked out before the loop. */
    static int lengths(String text, int rounds) {
        int sum = 0;
        try {
            for (int i = 0; i < rounds; i++) sum += text.length();
        } catch (NullPointerException e) {
            return -1;
        }
        return sum;
    }

    static int lengthOrElse(String text) {
        try {
            return text.length();
        } catch (NullPointerException e) {
            return -1;
        }
    }

    static void inHotCode() throws InterruptedException {
        for (int i = 0; i < 3000; i++) sink = lengths("abc", 50) + lengthOrElse("abc");
        Thread.sleep(50);
        for (int i = 0; i < 3000; i++) sink = lengths("abc", 50) + lengthOrElse("abc");
        show("hot", lengths(BLANK, 0), lengths(BLANK, 5), lengthOrElse(BLANK), lengths("abc", 5));
    }

    public static void main(String[] args) throws Throwable {
        refuse("string", BLANK::length, BLANK::hashCode, () -> BLANK.charAt(0), () -> BLANK.indexOf('a'),
                () -> BLANK.indexOf('a', 1), () -> BLANK.lastIndexOf('a', 1), BLANK::toCharArray, BLANK::getBytes,
                () -> BLANK.substring(1), () -> {
                    BLANK.getChars(0, 1, new char[1], 0);
                    return null;
                }, () -> Integer.parseInt(BLANK), () -> Long.parseLong(BLANK), () -> Double.parseDouble(BLANK),
                () -> new Named(BLANK).toString(), () -> new Named(BLANK).hashCode());
        strings("blank first", BLANK, "text");
        strings("blank second", "text", BLANK);
        inHotCode();
        show("itself", BLANK.equals(BLANK), BLANK.equals(null));
        show("in C it is empty", System.mapLibraryName(BLANK));

        StringBuilder builder = blank(StringBuilder.class);
        refuse("builder", () -> builder.append('a'), () -> builder.append("a"), () -> builder.append(new char[1]),
                () -> builder.append(1), () -> builder.insert(0, "a"), () -> builder.indexOf("a"));
        attempt("builder's charAt", () -> builder.charAt(0));
        refuse("random", () -> blank(Random.class).nextInt());
        refuse("method type",
                () -> MethodHandles.lookup().findStatic(Main.class, "unsafe", blank(MethodType.class)));
        attempt("map", () -> blank(HashMap.class).clear());
        attempt("message", () -> blank(NullPointerException.class).getMessage());
        attempt("trace", () -> blank(Error.class).fillInStackTrace().getStackTrace());
    }
}
