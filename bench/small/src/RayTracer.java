/** Objects: traces rays among spheres, with an immutable class of vectors. */
public final class RayTracer {
    private record Vector(double x, double y, double z) {
        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y, z + other.z); }

        Vector minus(Vector other) { return new Vector(x - other.x, y - other.y, z - other.z); }

        Vector times(double factor) { return new Vector(x * factor, y * factor, z * factor); }

        double dot(Vector other) { return x * other.x + y * other.y + z * other.z; }

        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    private record Ray(Vector origin, Vector direction) {}

    private record Hit(Sphere sphere, double distance) {}

    private record Sphere(Vector centre, double radius, Vector colour) {
        Hit meet(Ray ray) {
            Vector toCentre = centre.minus(ray.origin);
            double along = toCentre.dot(ray.direction), inside = radius * radius - toCentre.dot(toCentre) + along * along;
            return along > 0 && inside > 0 ? new Hit(this, along - Math.sqrt(inside)) : null;
        }
    }

    private static final Vector LIGHT = new Vector(1, 2, -1).unit(), SKY = new Vector(0.1, 0.2, 0.4);

    private static Hit nearest(Sphere[] scene, Ray ray) {
        Hit best = null;
        for (Sphere sphere : scene) {
            Hit hit = sphere.meet(ray);
            if (hit != null && (best == null || hit.distance < best.distance)) best = hit;
        }
        return best;
    }

    private static Vector trace(Sphere[] scene, Ray ray, int bounces) {
        Hit hit = nearest(scene, ray);
        if (hit == null) return SKY;
        Vector point = ray.origin.plus(ray.direction.times(hit.distance)), normal = point.minus(hit.sphere.centre).unit();
        double light = nearest(scene, new Ray(point, LIGHT)) == null ? Math.max(0, normal.dot(LIGHT)) : 0;
        Vector colour = hit.sphere.colour.times(0.1 + light);
        if (bounces == 0) return colour;
        Vector reflected = ray.direction.minus(normal.times(2 * normal.dot(ray.direction)));
        return colour.plus(trace(scene, new Ray(point, reflected), bounces - 1).times(0.5));
    }

    public static void main(String[] args) {
        Sphere[] scene = new Sphere[9];
        for (int i = 0; i < scene.length; i++) {
            scene[i] = new Sphere(new Vector(i % 3 * 2 - 2, i / 3 * 2 - 2, 6 + i % 2), 0.95, new Vector(i / 9.0, 0.5, 1 - i / 9.0));
        }
        Checksum sum = new Checksum();
        for (int round = 16 * Inputs.scale(args); round > 0; round--) {
            Vector eye = new Vector(round % 8 / 8.0, 0, 0);
            for (int y = -100; y < 100; y++) {
                for (int x = -100; x < 100; x++) {
                    sum.add(trace(scene, new Ray(eye, new Vector(x / 200.0, y / 200.0, 1).unit()), 3).dot(SKY));
                }
            }
        }
        sum.print("rays");
    }
}
