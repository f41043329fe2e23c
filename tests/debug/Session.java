import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/** Starts Target under JDI, on the loopback address. */
class Session {
    final VirtualMachine vm;
    final Process process;
    final EventRequestManager requests;
    final ClassType target;
    ThreadReference thread;
    private final List<String> source;
    private final Deque<Event> events = new ArrayDeque<>();

    Session(Path sourceFile, List<String> command, List<String> scenes) throws Exception {
        source = Files.readAllLines(sourceFile);
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.name().endsWith("SocketListen")).findAny().orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        arguments.get("port").setValue("0");
        String port = connector.startListening(arguments).replaceAll(".*:", "");
        arguments.get("port").setValue(port);
        List<String> whole = new ArrayList<>(command);
        whole.addAll(List.of("-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port, "-cp",
                             System.getProperty("java.class.path"), "Target"));
        whole.addAll(scenes);
        process = new ProcessBuilder(whole).inheritIO().start();
        vm = connector.accept(arguments);
        requests = vm.eventRequestManager();
        take(VMStartEvent.class);
        ClassPrepareRequest prepare = requests.createClassPrepareRequest();
        prepare.addClassFilter("Target");
        prepare.enable();
        target = (ClassType) next(ClassPrepareEvent.class).referenceType();
        prepare.disable();
    }

    /** The next event, of a program that is running. */
    <T extends Event> T take(Class<T> type) throws Exception {
        if (events.isEmpty())
            events.addAll(vm.eventQueue().remove());
        Event event = events.remove();
        if (!type.isInstance(event))
            throw new AssertionError("expected " + type.getSimpleName() + ", but got " + event);
        if (event instanceof LocatableEvent located)
            thread = located.thread();
        return type.cast(event);
    }

    /** Resumes the program until it has one. */
    <T extends Event> T next(Class<T> type) throws Exception {
        if (events.isEmpty())
            vm.resume();
        return take(type);
    }

    ClassType type(String name) {
        return (ClassType) vm.classesByName(name).get(0);
    }

    BreakpointRequest breakAt(Location location) {
        BreakpointRequest request = requests.createBreakpointRequest(location);
        request.enable();
        return request;
    }

    BreakpointRequest breakAt(String className, String tag) throws Exception {
        int line = IntStream.range(0, source.size()).filter(i -> source.get(i).endsWith("// " + tag)).findAny()
            .orElseThrow() + 1;
        return breakAt(type(className).locationsOfLine(line).get(0));
    }

    void runTo(BreakpointRequest request) throws Exception {
        if (next(BreakpointEvent.class).request() != request)
            throw new AssertionError("stopped at " + here());
    }

    void runOnceTo(String className, String tag) throws Exception {
        BreakpointRequest request = breakAt(className, tag);
        runTo(request);
        requests.deleteEventRequest(request);
    }

    void step(int size, int depth) throws Exception {
        StepRequest request = requests.createStepRequest(thread, size, depth);
        request.addClassExclusionFilter("java.*");
        request.addClassExclusionFilter("jdk.*");
        request.enable();
        next(StepEvent.class);
        requests.deleteEventRequest(request);
    }

    /** The method, and the line's text if it is one of Target's. */
    String describe(Location location) {
        if (location == null)
            return "nowhere";
        boolean isOwn = location.declaringType().name().startsWith("Target") && location.lineNumber() > 0;
        String line = isOwn ? source.get(location.lineNumber() - 1).replaceAll("//.*", "").trim() : null;
        return location.method().name() + (isOwn ? " [" + line + "]" : "");
    }

    String here() {
        try {
            return describe(thread.frame(0).location());
        } catch (IncompatibleThreadStateException e) {
            throw new AssertionError(e);
        }
    }

    static String show(Value value) {
        if (!(value instanceof ObjectReference object) || value instanceof StringReference)
            return String.valueOf(value);
        String name = object.type().name();
        return name.equals("Target$Pair") ? object.referenceType().fields().stream().map(object::getValue).toList() + ""
                                          : name;
    }

    String locals(int depth) throws Exception {
        StackFrame frame = thread.frame(depth);
        return describe(frame.location()) + frame.visibleVariables().stream()
            .map(variable -> " " + variable.name() + "=" + show(frame.getValue(variable))).collect(Collectors.joining());
    }

    Value get(int depth, String name) throws Exception {
        return thread.frame(depth).getValue(thread.frame(depth).visibleVariableByName(name));
    }

    void set(int depth, String name, Value value) throws Exception {
        thread.frame(depth).setValue(thread.frame(depth).visibleVariableByName(name), value);
    }
}
