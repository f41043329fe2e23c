import java.nio.file.Files;
import java.nio.file.Path;

class Main {
    static int traceDepth(int levels) {
        return levels > 0 ? traceDepth(levels - 1) : new Throwable().getStackTrace().length;
    }

    static String fileLimit() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/limits")))
            if (line.startsWith("Max open files"))
                return line.split(" +")[3];
        return null;
    }

    public static void main(String[] args) throws Exception {
        for (String question : args)
            System.out.println(question + " " + switch (question) {
                case "trace" -> traceDepth(9000);
                case "processors" -> Runtime.getRuntime().availableProcessors();
                case "boxes" -> Integer.valueOf(1000) == Integer.valueOf(1000);
                case "files" -> fileLimit();
                default -> System.getProperty(question);
            });
    }
}
