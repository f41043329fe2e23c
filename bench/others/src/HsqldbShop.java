import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** HSQLDB fills indexed tables in transactions, then joins and groups them: trees, comparators and decimals. */
public final class HsqldbShop {
    private static final int PRODUCTS = 300;
    private static final int MONTHS = 12;

    public static void main(String[] args) throws SQLException {
        Inputs in = new Inputs(26);
        Checksum rows = new Checksum();
        try (Connection database = DriverManager.getConnection("jdbc:hsqldb:mem:shop");
             Statement sql = database.createStatement()) {
            sql.execute("create table product(id int primary key, name varchar(40), price decimal(8, 2), stock int)");
            sql.execute("create table sale(id identity, product int references product, buyer varchar(40), units int)");
            sql.execute("create index by_buyer on sale(buyer)");
            for (int id = 0; id < PRODUCTS; id++) {
                sql.execute("insert into product values(" + id + ", '" + in.word() + "', " + in.nextInt(90)
                            + ".95, 0)");
            }
            database.setAutoCommit(false);
            for (int round = 0; round < MONTHS * Inputs.scale(args); round++) {
                if (round > 0 && round % MONTHS == 0) { // Or the work would grow with the square of the scale.
                    sql.execute("delete from sale");
                    database.commit();
                }
                sell(database, in);
                try (ResultSet report = sql.executeQuery("""
                        select buyer, sum(units * price) total, count(distinct name) from sale
                        join product on product.id = sale.product where buyer like '%a%' and stock < 0
                        group by buyer order by total desc, buyer limit 20""")) {
                    while (report.next()) {
                        rows.add(report.getString(1)).add(report.getString(2)).add(report.getLong(3));
                    }
                }
            }
        }
        rows.print("rows");
    }

    private static void sell(Connection database, Inputs in) throws SQLException {
        try (PreparedStatement record = database.prepareStatement("insert into sale values(null, ?, ?, ?)");
             PreparedStatement take = database.prepareStatement("update product set stock = stock - ? where id = ?")) {
            for (int i = 0; i < 400; i++) {
                int product = in.nextInt(PRODUCTS);
                int units = 1 + in.nextInt(5);
                record.setInt(1, product);
                record.setString(2, in.word());
                record.setInt(3, units);
                record.executeUpdate();
                take.setInt(1, units);
                take.setInt(2, product);
                take.executeUpdate();
                if (in.nextInt(10) == 0) {
                    database.rollback();
                } else {
                    database.commit();
                }
            }
        }
    }
}
