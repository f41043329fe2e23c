// Strings and builders in both coders, at every short length, with bad arguments among the good.
import static java.nio.charset.StandardCharsets.*;
import static lib.Sweep.*;

import java.nio.*;
import java.nio.charset.*;

class Main {
    static final String[] ALPHABETS = {"ab", "aAbB\0\1[{", "a\u00e9\u00c9\u00ff\u0080\u00b5\u00d7\u00f7\u00df",
            "aaaaaaaaaaaaaaaaaaaaaaaaab\u00e9", "ab\u0161\u6100\u6161", "aaaaaaaaaaaaaaaaaaaaaaab\u0100",
            "a\ud83d\ude00\u07ff\uffff"};

    static String text(int length) {
        String alphabet = ALPHABETS[random.nextInt(ALPHABETS.length)];
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    static String similar(String s) {
        char[] chars = s.toCharArray();
        if (chars.length > 0 && random.nextInt(4) > 0)
            chars[random.nextInt(chars.length)] ^= new int[] {1, 0x20, 0x20, 0x80, 0x100}[random.nextInt(5)];
        return random.nextInt(4) == 0 ? new String(chars).concat(text(1)) : new String(chars);
    }

    static void compare(String s) {
        int n = s.length(), start = random.nextInt(n + 1), end = start + random.nextInt(n - start + 1);
        String other = seldomNull(similar(s));
        String part = seldomNull(random.nextInt(3) > 0 ? s.substring(start, end) : text(random.nextInt(4)));
        int at = random.nextBoolean() ? start : index(n), count = random.nextBoolean() ? end - start : index(n);
        int c = n > 0 && random.nextBoolean() ? s.codePointAt(random.nextInt(n))
                                              : new int[] {0, 1, 'b', 0xff, 0x161, -1, -159, 0x1f600}[random.nextInt(8)];
        add("equals", () -> new Object[] {s.equals(other), s.equals(s), s.equals(new StringBuilder(s))});
        add("hashCode", () -> new Object[] {s.hashCode(), s.hashCode()});
        add("compareTo", () -> s.compareTo(other));
        add("ignoring case", () -> new Object[] {s.equalsIgnoreCase(other), s.compareToIgnoreCase(other)});
        add("startsWith", () -> new Object[] {s.startsWith(part), s.startsWith(part, at)});
        add("endsWith", () -> new Object[] {s.endsWith(part), s.endsWith(s.substring(start))});
        add("regionMatches", () -> s.regionMatches(at, other, start, count));
        add("regionMatches ignoring case", () -> s.regionMatches(true, start, other, at, count));
        add("indexOf char", () -> new Object[] {s.indexOf(c), s.indexOf(c, at)});
        add("lastIndexOf char", () -> new Object[] {s.lastIndexOf(c), s.lastIndexOf(c, at)});
        add("indexOf", () -> s.indexOf(part));
        add("indexOf from", () -> new Object[] {s.indexOf(part, at), new StringBuilder(s).indexOf(part, at)});
        add("lastIndexOf", () -> new Object[] {s.lastIndexOf(part, at), new StringBuilder(s).lastIndexOf(part)});
        if (n < 1000) add("replace", () -> s.replace(part, "<>"));
    }

    static void convert(String s) {
        int n = s.length(), start = index(n / 2), count = index(n / 2), at = index(3);
        char[] chars = s.toCharArray(), target = seldomNull(new char[n + 2]);
        add("getChars", () -> { s.getChars(start, start + count, target, at); return target; });
        add("builder getChars", () -> { new StringBuilder(s).getChars(start, start + count, target, at); return target; });
        add("from chars", () -> new String(chars, start, count));
        add("substring", () -> s.substring(start, start + count));
        add("concat", () -> s.concat(text(random.nextInt(9))));
        for (Charset charset : new Charset[] {UTF_8, ISO_8859_1, US_ASCII}) {
            byte[] bytes = s.getBytes(charset);
            add("encode", () -> new Object[] {bytes, charset.encode(CharBuffer.wrap(chars)).array()});
            add("decode", () -> new Object[] {new String(bytes, charset), charset.decode(ByteBuffer.wrap(bytes))});
            add("decode part", () -> new String(bytes, start, count, charset));
        }
    }

    static void build() {
        StringBuilder b = new StringBuilder(random.nextInt(60));
        StringBuffer buffer = new StringBuffer();
        for (int step = 0; step < 10; step++) {
            String s = random.nextInt(3) > 0 ? "abcdefghijklmnopqrs".substring(random.nextInt(20)) : text(random.nextInt(12));
            long number = random.nextLong() >> random.nextInt(64);
            switch (random.nextInt(7)) {
                case 0 -> add("append char", () -> b.append(s.concat("x").charAt(0)));
                case 1 -> add("append string", () -> b.append(seldomNull(s)));
                case 2 -> add("append chars", () -> b.append(seldomNull(s.toCharArray()), index(1), index(s.length())));
                case 3 -> add("append number", () -> b.append((int) number).append(number));
                case 4 -> add("insert", () -> b.insert(index(b.length()), s));
                case 5 -> add("charAt", () -> b.charAt(index(b.length())));
                default -> add("buffer", () -> buffer.append(s).append(number).append(s.toCharArray()).toString());
            }
            add("capacity", () -> b.capacity());
        }
        add("setLength", () -> { b.setLength(b.capacity()); return b; });
    }

    static void number(long value) {
        String text = Long.toString(value);
        add("toString", () -> new Object[] {text, Integer.toString((int) value), new StringBuilder("\u0100").append(value)});
        parse(text);
    }

    static void parse(String text) {
        add("parseInt", () -> Integer.parseInt(text));
        add("parseLong", () -> Long.parseLong(text));
        add("parseDouble", () -> Double.parseDouble(text));
    }

    public static void main(String[] args) {
        for (int round = 0; round < 8; round++)
            for (int length = 0; length < 80; length++) {
                compare(text(length));
                compare(text(length % 18));
                if (round < 4) convert(text(length));
            }
        for (int length : new int[] {600, 1025, 8193, 16384, 16385, 40000}) {
            for (String end : new String[] {"b", "\u00e9", "\u0161"}) {
                compare("b".concat("a".repeat(length - 2)).concat(end));
                compare("a".repeat(length - 1).concat(end));
            }
            convert(text(length));
        }
        for (char a = 0; a < 256; a++)
            for (int b : new int[] {a ^ 0x20, a ^ 0xe0, 0xb5, 0xff, 'Z', 0xde}) {
                String x = String.valueOf(a), y = String.valueOf((char) b);
                add("Latin-1 case", () -> new Object[] {x.equalsIgnoreCase(y), x.compareToIgnoreCase(y)});
            }
        int[] edges = {0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0};
        for (int lead : new int[] {0x80, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xff})
            for (int second : edges)
                for (int length = 3; length <= 6; length++) {
                    byte[] bytes = {(byte) 0xc4, (byte) 0x80, (byte) lead, (byte) second, (byte) 0xbf, (byte) 0x80};
                    int count = length;
                    add("UTF-8 edges", () -> new String(bytes, 0, count, UTF_8));
                }
        for (int round = 0; round < 200; round++) build();
        for (long power = 1; power > 0 && power <= 1e18; power *= 10)
            for (long value : new long[] {power, power - 1, -power, 1 - power}) number(value);
        for (int bit = 0; bit < 64; bit++)
            for (long value : new long[] {1L << bit, (1L << bit) - 1, -1L << bit, ~(1L << bit)}) number(value);
        for (String text : new String[] {null, "", "-", "+", "+7", "-0", "--1", "007", "1/", "1:", " 1", "\u0661\u0662"})
            parse(text);
        for (String text : ". .5 5. -.0 +-1 1e 1e+ e1 .e1 1e5f 1.2.3 1e400 1e-400 0e99999 2e-324 3e-324 NaN 0x1p3 9007199254740993 1e23 1.7976931348623159e308".split(" "))
            parse(text);
        for (int round = 0; round < 300; round++) {
            parse(Double.toString(Double.longBitsToDouble(random.nextLong())));
            parse(java.math.BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(50) - 25).toString());
        }
        add("zero hash", () -> new Object[] {"\0\0".hashCode(), "f5a5a608".hashCode(), "f5a5a608".hashCode()});
        report();
    }
}
