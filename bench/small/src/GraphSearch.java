import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Objects: breadth-first searches with the collections, their iterators and boxed numbers. */
public final class GraphSearch {
    private static final class Place {
        final int id;
        final List<Place> roads = new ArrayList<>();

        Place(int id) { this.id = id; }

        @Override
        public int hashCode() { return id; }

        @Override
        public boolean equals(Object other) { return other instanceof Place place && place.id == id; }
    }

    private static long totalDistance(Place start) {
        Map<Place, Integer> distances = new HashMap<>();
        ArrayDeque<Place> queue = new ArrayDeque<>();
        distances.put(start, 0);
        queue.add(start);
        while (!queue.isEmpty()) {
            Place place = queue.poll();
            int distance = distances.get(place);
            for (Place next : place.roads) {
                if (!distances.containsKey(next)) {
                    distances.put(next, distance + 1);
                    queue.add(next);
                }
            }
        }
        long total = 0;
        for (Map.Entry<Place, Integer> entry : distances.entrySet()) total += (long) entry.getKey().id * entry.getValue();
        return total;
    }

    public static void main(String[] args) {
        Inputs random = new Inputs(4);
        List<Place> places = new ArrayList<>();
        for (int i = 0; i < 1000; i++) places.add(new Place(i));
        for (Place place : places) {
            for (int i = 0; i < 4; i++) place.roads.add(places.get(random.nextInt(places.size())));
        }
        Checksum sum = new Checksum();
        for (int round = 1500 * Inputs.scale(args); round > 0; round--) sum.add(totalDistance(places.get(round % places.size())));
        sum.print("graphs");
    }
}
