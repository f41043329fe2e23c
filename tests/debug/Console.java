import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Console SCRIPT COMMAND...: types each line of the script that starts with "> " into the command, and waits for
 * each other line to appear in its output. jdb runs `print`, `set` and `lock` in the background, so a script waits
 * for the prompt after those. */
public class Console {
    public static void main(String[] arguments) throws Exception {
        Process process =
            new ProcessBuilder(List.of(arguments).subList(1, arguments.length)).redirectErrorStream(true).start();
        PrintStream keys = new PrintStream(process.getOutputStream(), true);
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            if (line.startsWith("> "))
                keys.println(line.substring(2));
            for (String seen = ""; !line.startsWith("> ") && !seen.endsWith(line);) {
                int next = process.getInputStream().read();
                if (next < 0)
                    throw new EOFException("expected " + line);
                System.out.write(next);
                System.out.flush();
                seen += (char) next;
            }
        }
        process.getInputStream().transferTo(System.out);
        System.exit(process.waitFor());
    }
}
