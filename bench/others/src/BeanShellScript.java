import bsh.EvalError;
import bsh.Interpreter;

/** BeanShell walks syntax trees and calls Java by reflection: lookups by name, boxing and deep recursion. */
public final class BeanShellScript {
    private static final String SCRIPT = """
        int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
        counter() { int total = 0; add(n) { total += n; return total; } return this; }
        summarise(text) {
            counts = new TreeMap();
            letters = counter();
            for (word : text.split(" ")) {
                counts.put(word, counts.containsKey(word) ? counts.get(word) + 1 : 1);
                letters.add(word.length());
            }
            words = new ArrayList(counts.keySet());
            Collections.sort(words, new Comparator() {
                public int compare(a, b) { return counts.get(b) - counts.get(a); }
            });
            try {
                Integer.parseInt(words.get(0));
            } catch (NumberFormatException expected) {
                letters.add(1);
            }
            return words.subList(0, 5) + " " + letters.add(0) + " " + fibonacci(9 + words.size() % 3);
        }
        """;

    public static void main(String[] args) throws EvalError {
        Inputs in = new Inputs(22);
        Interpreter interpreter = new Interpreter();
        interpreter.eval(SCRIPT);
        Checksum results = new Checksum();
        for (int i = 60 * Inputs.scale(args); i > 0; i--) {
            results.add((String) interpreter.eval("summarise(\"" + in.words(60) + "\")"));
        }
        results.print("results");
    }
}
