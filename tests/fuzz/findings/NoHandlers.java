// The decoder must add no offset, not even 0, to the null table of a method without exception handlers.
class NoHandlers {
    static int identity(int value) { return value; }
}
