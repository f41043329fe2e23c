import java.sql.*;
import java.util.List;

/** H2 serves over TCP, and has what was committed after SIGTERM and a new start. */
class Database {
    static Child server;

    static Connection start(String[] vm) throws Exception {
        server = new Child(vm, List.of("-Dh2.bindAddress=" + Child.HOST), "org.h2.tools.Server", "-tcp", "-tcpPort", "0",
                "-baseDir", ".", "-ifNotExists");
        String port = server.out.readLine().replaceAll(".*:(\\d+) .*", "$1");
        return DriverManager.getConnection("jdbc:h2:tcp://" + Child.HOST + ":" + port + "/shop");
    }

    static void stop() throws Exception {
        server.process.toHandle().destroy();
        System.out.println("status " + server.process.waitFor());
    }

    public static void main(String[] vm) throws Exception {
        try (Connection connection = start(vm)) {
            connection.createStatement().execute("create table item(id int primary key, name varchar)");
            connection.setAutoCommit(false);
            PreparedStatement insert = connection.prepareStatement("insert into item values (?, ?)");
            for (int id = 1; id <= 300; id++) {
                insert.setInt(1, id);
                insert.setString(2, "item " + id);
                insert.execute();
                if (id == 200) connection.commit();
            }
            connection.rollback();
        }
        stop();
        try (Connection connection = start(vm)) {
            ResultSet row = connection.createStatement().executeQuery("select count(*), sum(id), max(name) from item");
            row.next();
            System.out.println(row.getInt(1) + " rows, " + row.getInt(2) + ", " + row.getString(3));
        }
        stop();
    }
}
