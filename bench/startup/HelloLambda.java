import java.util.function.Function;

/** One lambda and one string concatenation: the first use of each links an invokedynamic. */
public class HelloLambda {
    public static void main(String[] args) {
        Function<String, String> greet = name -> "Hello, " + name;
        System.out.println(greet.apply("world"));
    }
}
