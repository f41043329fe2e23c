package source.generator;

/** A local or a parameter. It prints as its name. */
record Variable(String name, Type type, Role role) {
    enum Role {
        /** Any statement may assign it. */
        FREE,
        /** Only its loop assigns it, so that the loop ends. */
        COUNTER,
        /** Never assigned again. */
        FINAL,
        /** Final, and from the driver: an Item has its links and its array. */
        INPUT,
        /** Final, and an int small enough to bound a loop. */
        COUNT,
        /** Final, and a new object. Outside rare paths only its members are used, so it need not be allocated. */
        CONFINED
    }

    boolean isFinal() { return role != Role.FREE && role != Role.COUNTER; }

    @Override
    public String toString() { return name; }
}
