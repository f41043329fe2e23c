// releases: 21-
// Instance main methods, preview features and the newest class files.
import java.nio.file.*;

class Main {
    /** FILE MAJOR MINOR: sets a class file's version, the major one counted from this release's. */
    public static void main(String[] args) throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of(args[0]));
        bytes[7] = (byte) (Runtime.version().feature() + 44 + Integer.parseInt(args[1]));
        bytes[4] = bytes[5] = Byte.parseByte(args[2]);
        Files.write(Path.of("Greeter.class"), bytes);
    }
}

class Greeter {
    public static void main(String[] args) {
        System.out.println("greeted " + System.getProperty("java.vm.specification.version").equals("" + Runtime.version().feature()));
    }
}

class Instance {
    final String text = "an instance";

    void main() { System.out.println(text); }
}
