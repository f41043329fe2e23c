package driver;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** The hashes of one program's steps, in a file. HotSpot records them, and the VM under test must repeat them. */
public final class Hashes {
    private final Path file;
    private final boolean recording;
    private final ByteBuffer hashes;

    public Hashes(Path file, boolean recording, int steps) throws IOException {
        this.file = file;
        this.recording = recording;
        hashes = recording ? ByteBuffer.allocate(steps * Integer.BYTES) : ByteBuffer.wrap(Files.readAllBytes(file));
    }

    /** Ends a step, which did all that State has mixed since the last one. False if HotSpot's step differed. */
    public boolean endStep() {
        int hash = Long.hashCode(State.hash);
        State.hash = 0;
        if (recording) hashes.putInt(hash);
        return recording || hashes.getInt() == hash;
    }

    public void finish() throws IOException {
        if (recording) Files.write(file, hashes.array());
    }
}
