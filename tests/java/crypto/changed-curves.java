// Before JDK 22 the curves belong to the platform loader. A patch of theirs, or of a class they use, is what runs.
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.security.KeyPairGenerator;

class Main {
    /** Renames one method where the class calls or declares it, so that running its code fails. */
    static void patch(String folder, String name, String method) throws Exception {
        Class<?> type = Class.forName(name.replace('/', '.'));
        byte[] bytes = type.getModule().getResourceAsStream(name + ".class").readAllBytes();
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf(method)] = '_';
        Path file = Path.of(folder, name + ".class");
        Files.createDirectories(file.getParent());
        Files.write(file, bytes);
        Files.writeString(Path.of(folder + ".options"), "--patch-module " + type.getModule().getName() + "=" + folder);
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            patch("own", "sun/security/ec/ECOperations", "setSquare");
            patch("helper", "sun/security/ec/point/ProjectivePoint$Mutable", "conditionalSet");
            return;
        }
        try {
            KeyPairGenerator.getInstance("EC").generateKeyPair();
            System.out.println("the patch did not run");
        } catch (NoSuchMethodError e) {
            System.out.println("the patch ran");
        }
    }
}
