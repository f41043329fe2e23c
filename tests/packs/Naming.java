// A class and a method whose names would end a C string, a C comment or a line of a record.
import java.util.concurrent.Callable;

class Naming {
    public static void main(String[] args) throws Exception {
        Rounds.repeat("named", Copies.of("NamingXXXXXXXXXXXXXXXXXXXXXXXX", "X".repeat(24), "\"'\\\nend\n#error %s\r*\\\"??\\"));
    }
}
