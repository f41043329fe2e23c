import clojure.java.api.Clojure;
import clojure.lang.IFn;

/** Clojure starts, compiles a program to classes and runs it: many small classes, lazy and persistent data. */
public final class ClojureProgram {
    private static final String PROGRAM = """
        (defprotocol Weighted (weight [this]))
        (defrecord Entry [word uses] Weighted (weight [_] (* uses (count word))))
        (defmulti band (fn [entry] (mod (weight entry) 3)))
        (defmethod band 0 [_] :low)
        (defmethod band :default [_] :high)
        (def totals (atom (sorted-map)))
        (fn [text]
          (let [counts (frequencies (re-seq #"[a-z]+" text))
                entries (for [[word uses] (sort counts)] (->Entry word uses))]
            (swap! totals #(merge-with + % counts))
            (pr-str (into (sorted-map) (map (fn [[k v]] [k (count v)])) (group-by band entries))
                    (map :word (take 5 (sort-by (comp - weight) entries)))
                    (transduce (comp (map val) (filter odd?)) + @totals))))
        """;

    public static void main(String[] args) {
        Inputs in = new Inputs(23);
        IFn summarise = (IFn) Clojure.var("clojure.core", "load-string").invoke(PROGRAM);
        Checksum results = new Checksum();
        for (int i = 60 * Inputs.scale(args); i > 0; i--) {
            results.add((String) summarise.invoke(in.words(200)));
        }
        results.print("results");
    }
}
