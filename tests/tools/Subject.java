import java.util.zip.CRC32;

/** A program for weft-compare to measure. The first argument chooses what it does. */
public class Subject {
    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "hello" -> System.out.println("Hello");
            case "clock" -> System.out.println(System.nanoTime());
            case "exit" -> System.exit(3);
            case "release" -> {
                if (Runtime.version().feature() != Integer.parseInt(arguments[1])) System.exit(1);
            }
            case "input" -> {
                CRC32 checksum = new CRC32();
                checksum.update(System.in.readAllBytes());
                if (checksum.getValue() != Long.parseLong(arguments[1])) System.exit(1);
            }
            case "flood" -> {
                byte[] block = new byte[1 << 20];
                for (int i = 0; i < 8; i++) {
                    System.out.write(block);
                    System.err.write(block);
                }
                System.out.println(System.getProperty("last"));
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
