package driver;

/** The fields of every generated object. The generator finds them by reflection. */
public abstract class Node {
    public boolean z;
    public byte b;
    public char c;
    public short s;
    public int i;
    public long j;
    public float f;
    public double d;
    public volatile int sharedInt;
    public volatile long sharedLong;
    public volatile Object any = "any";
    public Node next;
    public final int id;

    protected Node(int id, long j, Node next) {
        this.id = id;
        this.i = ~id;
        this.j = j;
        this.next = next == null ? this : next;
    }

    final void observeFields() {
        State.mix((z ? 1 : 0) + b * 3 + c * 5 + s * 7 + i * 11L + sharedInt * 13L + id * 17L);
        State.mix(j ^ sharedLong * 3);
        State.mix(f);
        State.mix(d);
        State.mix(next == null ? 0 : next.id);
    }
}
