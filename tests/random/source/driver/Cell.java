package source.driver;

/** The fields of every generated object. Each program declares the links itself, with its own type. */
public abstract class Cell {
    public boolean z;
    public byte b;
    public char c;
    public short s;
    public int i;
    public long j;
    public float f;
    public double d;
    public volatile int shared;
    public int[] ints;
    public Object any;

    public abstract Cell next();

    public abstract Cell other();

    public abstract void link(Cell next, Cell other);
}
