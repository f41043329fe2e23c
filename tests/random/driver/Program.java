package driver;

/** What the generator makes from one seed. */
public interface Program {
    /** The generated methods' names and descriptors, separated by spaces. */
    String methods();

    /** Calls one method with fresh inputs and mixes its result into the hash. */
    void call(int method);

    /** An instance of one of the four generated subclasses of Node. */
    Node newNode(int kind);
}
