package source.driver;

/** What the generator makes from one seed, as the class seedN.Main. */
public interface Program {
    /** The number of methods that the driver calls. They are named m0, m1 and so on. */
    int METHODS = 6;

    /** Calls one method with fresh inputs, and returns its result. */
    long call(int method);

    /** Kinds 0 and 1 are of classes that load with the program. The classes of 2 and 3 load when first asked for. */
    Cell newItem(int kind);

    Cell[] newItems(int length);

    /** The object that the program holds in a static final field. */
    Cell constantItem();
}
