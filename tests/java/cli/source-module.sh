vm -cp "$CLASSES:$ASM" Main
echo "-- module path: the last call needs an export"
vm -p mods -m app/app.Start
vm --module-path mods --add-exports util/util=app --module app
echo "-- a required module is missing"
vm -p mods/app -m app | tail -n 1
echo "-- describe"
vm -p mods --describe-module util | sed 's/ file:.*//'
echo "-- source-file mode"
cat > Hello.java <<'END'
public class Hello {
    record Greeting(String to) {}
    public static void main(String[] args) {
        System.out.println(new Greeting(args[0]) + " " + System.getProperty("p"));
        System.exit(4);
    }
}
END
vm -Dp=1 Hello.java world
