import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** A server in a process of its own, which ends with its parent. */
final class Child {
    static final String HOST = "127.0.0.1";

    final Process process;
    final BufferedReader out;

    /** `vm` is the command that started this VM. */
    Child(String[] vm, List<String> options, String... program) throws IOException {
        List<String> command = new ArrayList<>(List.of(vm));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), "Child"));
        command.addAll(List.of(program));
        process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        out = process.inputReader();
        String name = out.readLine();
        if (!System.getProperty("java.vm.name").equals(name)) throw new AssertionError("the server runs on " + name);
    }

    /** For servers that must be told their ports. The kernel does not soon offer the same again. */
    static int[] freePorts(int count) throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        while (sockets.size() < count) sockets.add(new ServerSocket(0, 1, InetAddress.getByName(HOST)));
        for (ServerSocket socket : sockets) socket.close();
        return sockets.stream().mapToInt(ServerSocket::getLocalPort).toArray();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(System.getProperty("java.vm.name"));
        new Thread(() -> {
            try {
                System.in.read();
            } catch (IOException e) {
                e.printStackTrace();
            }
            System.exit(1);
        }).start();
        Class.forName(args[0]).getMethod("main", String[].class)
                .invoke(null, (Object) List.of(args).subList(1, args.length).toArray(String[]::new));
    }
}
