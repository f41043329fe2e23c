package mechanisms;

import static mechanisms.Bench.*;

import java.nio.charset.StandardCharsets;

/** The common operations on short and long strings. */
final class Strings {
    public static void main(String[] args) throws Throwable {
        for (int length : new int[] {16, 65_536}) {
            String text = "a".repeat(length - 1) + "z", same = new String(text.toCharArray());
            String wide = "\u03b1".repeat(length);
            byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
            int hash = text.hashCode();
            time("charAt over " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    for (int k = 0; k < text.length(); k++) sum += text.charAt(k) - 'a';
                }
                expect(sum, count * 25L);
            });
            time("equals " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += text.equals(same) ? 1 : 0;
                expect(sum, count);
            });
            time("compareTo " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += text.compareTo(same) + 1;
                expect(sum, count);
            });
            time("indexOf a char in " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += text.indexOf('z') + 1;
                expect(sum, (long) count * length);
            });
            time("indexOf a string in " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += text.indexOf("az") + 2;
                expect(sum, (long) count * length);
            });
            time("decode and hash " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    if (new String(encoded, StandardCharsets.UTF_8).hashCode() == hash) sum++;
                }
                expect(sum, count);
            });
            time("encode UTF-16 " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += wide.getBytes(StandardCharsets.UTF_8).length;
                expect(sum, 2L * count * length);
            });
            time("substring " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += text.substring(1).length() + 1;
                expect(sum, (long) count * length);
            });
            time("concatenate " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += (text + ':' + (i & 7)).length() - 2;
                expect(sum, (long) count * length);
            });
            time("append chars " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    StringBuilder builder = new StringBuilder();
                    for (int k = 0; k < length; k++) builder.append('x');
                    sum += builder.toString().length();
                }
                expect(sum, (long) count * length);
            });
            time("intern " + length, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += same.intern().length();
                expect(sum, (long) count * length);
            });
        }
        time("int to text and back", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += Integer.parseInt(Integer.toString(i));
            expect(sum, sumBelow(count));
        });
    }
}
