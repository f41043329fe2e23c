class Greeter { String greet() { return "before"; } }
var greeter = new Greeter()
int kept = 41
String said = null
for (int i = 0; i < 100_000; i++) said = greeter.greet()
System.out.println(said)
class Greeter { String greet() { return "after"; } }
System.out.println(greeter.greet() + " " + (kept + 1))
/exit
