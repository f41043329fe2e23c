// The logs name each class as it is loaded, with its source, and as it is initialised.
class Main {
    static class Base {
        static int value = Integer.parseInt("1");
    }
    static class Derived extends Base {
        static int other = value + 1;
    }
    static class OnlyLoaded {
        static int value = Integer.parseInt("3");
    }

    public static void main(String[] args) {
        System.exit(Derived.other + OnlyLoaded.class.getModifiers());
    }
}
