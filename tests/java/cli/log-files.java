class Main {
    public static void main(String[] args) {
        System.gc();
    }
}
