// flags: --add-modules=jdk.incubator.vector
// The incubating Vector API works, in plain Java. Its module is not there when this is compiled.
import static lib.Check.*;

class Main {
    public static void main(String[] args) throws Exception {
        Class<?> vector = Class.forName("jdk.incubator.vector.IntVector");
        Class<?> species = Class.forName("jdk.incubator.vector.VectorSpecies");
        Object four = vector.getMethod("fromArray", species, int[].class, int.class)
                .invoke(null, vector.getField("SPECIES_128").get(null), new int[] {1, 2, 3, 4}, 0);
        show("times five", vector.getMethod("mul", int.class).invoke(four, 5));
        Class<?> doubles = Class.forName("jdk.incubator.vector.DoubleVector");
        Object zeros = doubles.getMethod("zero", species).invoke(null, doubles.getField("SPECIES_128").get(null));
        show("exp", doubles.getMethod("lanewise", Class.forName("jdk.incubator.vector.VectorOperators$Unary"))
                .invoke(zeros, Class.forName("jdk.incubator.vector.VectorOperators").getField("EXP").get(null)));
        show("preferred", (int) species.getMethod("length").invoke(vector.getField("SPECIES_PREFERRED").get(null)) > 1);
    }
}
