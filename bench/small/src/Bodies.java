/** Loops: the motion of five bodies under gravity. */
public final class Bodies {
    private static final class Body {
        double x, y, z, vx, vy, vz, mass;
    }

    private static void advance(Body[] bodies, double step) {
        for (int i = 0; i < bodies.length; i++) {
            Body a = bodies[i];
            for (int j = i + 1; j < bodies.length; j++) {
                Body b = bodies[j];
                double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
                double squared = dx * dx + dy * dy + dz * dz, pull = step / (squared * Math.sqrt(squared));
                a.vx -= dx * b.mass * pull;
                a.vy -= dy * b.mass * pull;
                a.vz -= dz * b.mass * pull;
                b.vx += dx * a.mass * pull;
                b.vy += dy * a.mass * pull;
                b.vz += dz * a.mass * pull;
            }
        }
        for (Body body : bodies) {
            body.x += step * body.vx;
            body.y += step * body.vy;
            body.z += step * body.vz;
        }
    }

    public static void main(String[] args) {
        Body[] bodies = new Body[5];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.mass = i == 0 ? 40 : 0.01 * i;
            body.x = 5 * i;
            body.z = 0.1 * i;
            body.vy = i == 0 ? 0 : Math.sqrt(40 / body.x);
        }
        for (int round = 800_000 * Inputs.scale(args); round > 0; round--) advance(bodies, 0.01);
        Checksum sum = new Checksum();
        for (Body body : bodies) sum.add(body.x).add(body.vz);
        sum.print("bodies");
    }
}
