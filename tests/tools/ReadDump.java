import java.io.File;
import java.util.List;
import java.util.TreeMap;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Prints what VisualVM's library finds in each dump of a Server. */
class ReadDump {
    static Instance only(Heap heap, String name) {
        List<Instance> instances = heap.getJavaClassByName(name).getInstances();
        if (instances.size() != 1) throw new AssertionError(instances.size() + " of " + name);
        return instances.get(0);
    }

    static String text(Object string) {
        StringBuilder text = new StringBuilder();
        for (String code : ((PrimitiveArrayInstance) ((Instance) string).getValueOfField("value")).getValues())
            text.append((char) Integer.parseInt(code));
        return text.toString();
    }

    static void printObjects(Heap heap) {
        JavaClass server = heap.getJavaClassByName("Server"), orders = heap.getJavaClassByName("Server$Order");
        Instance newest = (Instance) server.getValueOfStaticField("newest");
        int chain = 0;
        for (Instance order = newest; order != null; order = (Instance) order.getValueOfField("previous")) chain++;
        System.out.println(orders.getInstancesCount() + " orders, " + chain + " in the chain, "
                + server.getValueOfStaticField("ORDERS") + " made, below " + orders.getSuperClass().getName());
        TreeMap<String, String> values = new TreeMap<>();
        for (FieldValue value : newest.getFieldValues())
            if (!(value instanceof ObjectFieldValue)) values.put(value.getField().getName(), value.getValue());
        System.out.println(text(newest.getValueOfField("customer")) + " " + values);
        List<String> prices = ((PrimitiveArrayInstance) server.getValueOfStaticField("prices")).getValues();
        List<Instance> shelves = ((ObjectArrayInstance) server.getValueOfStaticField("shelves")).getValues();
        System.out.println(prices.size() + " prices to " + Long.toHexString(Long.parseLong(prices.get(299_999))) + ", "
                + shelves.size() + " shelves to the newest: " + newest.equals(shelves.get(199_999)));
        Instance cache = (Instance) server.getValueOfStaticField("cache");
        System.out.println("cached " + only(heap, "Server$Cached").equals(cache.getValueOfField("referent")) + ", by "
                + server.getClassLoader().getJavaClass().getName());
    }

    static void printRoot(Heap heap, String name) {
        for (GCRoot root : heap.getGCRoots(only(heap, name))) {
            ThreadObjectGCRoot thread = ((JavaFrameGCRoot) root).getThreadGCRoot();
            StackTraceElement frame = thread.getStackTrace()[((JavaFrameGCRoot) root).getFrameNumber()];
            System.out.println("local of " + text(thread.getInstance().getValueOfField("name")) + " in " + frame);
        }
    }

    /** A reference to an object that the dump lacks has an id but no instance. */
    static void printDangling(Heap heap) {
        int dangling = 0;
        for (var instances = heap.getAllInstancesIterator(); instances.hasNext();)
            dangling += countDangling(instances.next().getFieldValues());
        for (JavaClass type : heap.getAllClasses()) dangling += countDangling(type.getStaticFieldValues());
        for (GCRoot root : heap.getGCRoots()) dangling += root.getInstance() == null ? 1 : 0;
        System.out.println(dangling + " dangling");
    }

    static int countDangling(List<FieldValue> values) {
        int count = 0;
        for (FieldValue value : values)
            if (value instanceof ObjectFieldValue field && field.getInstance() == null && !field.getValue().equals("0"))
                count++;
        return count;
    }

    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            Heap heap = HeapFactory.createHeap(new File(path));
            printObjects(heap);
            printRoot(heap, "Server$Local");
            printRoot(heap, "Server$Mounted");
            printDangling(heap);
        }
    }
}
