// Intrinsics that allocate, and searches for a string, often enough to be optimised and to meet the end of a buffer.
import static java.nio.charset.StandardCharsets.UTF_8;
import static lib.Sweep.*;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Locale;
import sun.misc.Unsafe;

class Main {
    static final String[] ALPHABETS = {"@AZ[`az{Ii", "abi-9", "ABI-9", "aZ\u00b5\u00df\u00ff\u00c9", "aB\u0130"};
    static final String[] WIDE = {"a\u007f\u0080\u07ff\u0800\ud7ff\ue000\uffff", "a\ud800\udbff\udc00\udfff", "\u20ac"};
    static final Locale[] LOCALES = {Locale.ROOT, Locale.US, Locale.forLanguageTag("tr"), Locale.forLanguageTag("az"),
            Locale.forLanguageTag("lt"), Locale.forLanguageTag("haw"), null};

    interface Shape {}
    abstract static class Part {}
    static class Whole { long size = 5; }

    static final Class<?>[] CLASSES = {Whole.class, String.class, int.class, double.class, void.class, Shape.class,
            Part.class, byte[].class, Class.class};

    static <T> T any(T[] values) { return values[random.nextInt(values.length)]; }

    static String text(String alphabet, int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    static void cases(int length) {
        String s = text(any(ALPHABETS), length);
        Locale locale = any(LOCALES);
        add("toLowerCase", () -> new Object[] {s.toLowerCase(locale), s.toLowerCase(locale) == s});
        add("toUpperCase", () -> new Object[] {s.toUpperCase(locale), s.toUpperCase(locale) == s});
    }

    static void replace(int length) {
        String s = text(any(ALPHABETS), length), old = text("aZi\u00ff\u0161", 1), now = text("ab\u00e9\u0161", 1);
        add("replace", () -> {
            String replaced = s.replace(old.charAt(0), now.charAt(0));
            return new Object[] {replaced, replaced == s};
        });
    }

    /** Between parts of arrays, with room that runs out and input that ends in mid-sequence. */
    static void stream(String s) {
        byte[] bytes = s.getBytes(UTF_8);
        if (bytes.length > 0 && random.nextInt(4) == 0) bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        int room = s.length() > 1000 ? 3 * s.length() : random.nextInt(40), skipped = random.nextInt(Math.min(3, s.length() + 1));
        CharBuffer chars = CharBuffer.wrap(s.toCharArray()).position(skipped).slice();
        ByteBuffer encoded = ByteBuffer.allocate(room + 4).position(2).slice().limit(room + 1).position(1);
        add("encoder", () -> new Object[] {UTF_8.newEncoder().encode(chars, encoded, false).toString(), chars.position(),
                encoded.position(), encoded.array()});
        ByteBuffer source = ByteBuffer.wrap(bytes, 0, bytes.length - skipped).slice();
        CharBuffer decoded = CharBuffer.allocate(room + 4).position(2).slice().limit(room + 1).position(1);
        add("decoder", () -> new Object[] {UTF_8.newDecoder().decode(source, decoded, false).toString(), source.position(),
                decoded.position(), decoded.array()});
        add("from bytes and chars", () -> new Object[] {new String(bytes, UTF_8), new String(s.toCharArray(), skipped, s.length() - skipped)});
    }

    static void encode(int length) {
        String s = text(any(WIDE), length), paired = "\u0100" + "\ud800\udc00\udbff\udfff".repeat(length / 4);
        String narrow = text(any(ALPHABETS), length);
        add("UTF-8", () -> new Object[] {s.getBytes(UTF_8), paired.getBytes(UTF_8), narrow.getBytes(UTF_8)});
        stream(any(new String[] {s, paired, narrow}));
    }

    /** The first character is everywhere, and both ends often match where the middle does not. */
    static void search(int length) {
        String filler = random.nextBoolean() ? "a" : "\u0161";
        String part = filler + text("ab", random.nextInt(20)) + (random.nextBoolean() ? "z" : "");
        String s = text(filler.repeat(random.nextInt(400) + 1) + "z", length) + (random.nextBoolean() ? part : "")
                + filler.repeat(random.nextInt(20));
        int from = random.nextInt(length + 1);
        add("indexOf", () -> new Object[] {s.indexOf(part), s.indexOf(part, from)});
    }

    static void allocate(Unsafe unsafe, int length) {
        Class<?> type = any(CLASSES);
        add("newInstance", () -> {
            Object array = Array.newInstance(type, length - 1);
            return array.getClass().getName() + Array.getLength(array) + (length > 1 ? Array.get(array, length - 2) : "");
        });
        add("allocateInstance", () -> {
            Object made = unsafe.allocateInstance(type);
            return made.getClass().getName() + (made instanceof Whole whole ? whole.size : -1);
        });
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        for (int round = 0; round < 800; round++) {
            int length = round % 100 == 99 ? any(new Integer[] {682, 683, 4096, 4097}) : round % 40;
            cases(length);
            replace(length);
            encode(length);
            search(round % 10 == 9 ? 480 + round / 10 : length);
            allocate(unsafe, length);
        }
        stream("a\u20ac\ud800\udc00".repeat(9000));
        report();
    }
}
