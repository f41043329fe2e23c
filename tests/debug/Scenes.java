import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/** Scenes TARGET_SOURCE SCENE,... VM...: debugs each scene of Target, and prints what it sees. */
public class Scenes extends Session {
    private final BreakpointRequest probe = breakAt("Target", "probe");

    Scenes(Path source, List<String> command, List<String> scenes) throws Exception {
        super(source, command, scenes);
    }

    static void say(Object text) {
        System.out.println(text);
    }

    private void sayLocals(int frames) throws Exception {
        for (int depth = 0; depth < frames; depth++)
            say(locals(depth));
    }

    void locals() throws Exception {
        runTo(probe);
        sayLocals(3);
        set(0, "value", vm.mirrorOf(100));
        set(1, "factor", vm.mirrorOf(3));
        set(1, "text", vm.mirrorOf("set"));
        set(1, "real", vm.mirrorOf(-0.5));
        set(1, "half", vm.mirrorOf(1.5f));
        set(2, "bonus", vm.mirrorOf(1000));
        ObjectReference pair = (ObjectReference) get(1, "pair");
        say("the same object " + pair.equals(get(1, "pair")));
        sayLocals(3);
        runOnceTo("Target", "inner end");
        sayLocals(2);
    }

    void stepping() throws Exception {
        runTo(probe);
        for (int depth : new int[] {STEP_OVER, STEP_OUT, STEP_OVER, STEP_INTO, STEP_OUT, STEP_OVER, STEP_OVER}) {
            step(STEP_LINE, depth);
            say(here());
        }
        for (int i = 0; i < 3; i++) {
            step(STEP_MIN, STEP_INTO);
            say("bytecode " + thread.frame(0).location().codeIndex());
        }
    }

    void lateBreakpoint() throws Exception {
        runTo(probe);
        runOnceTo("Target", "leaf");
        sayLocals(2);
        for (int depth : new int[] {STEP_INTO, STEP_OUT, STEP_OVER, STEP_OVER}) {
            step(STEP_LINE, depth);
            say(locals(0));
        }
    }

    /** The loop makes no call, and only the debugger can end it. */
    void spinning() throws Exception {
        long rounds = 0;
        while (rounds < 3_000_000) {
            vm.resume();
            Thread.sleep(20);
            vm.suspend();
            Location location = thread.frame(0).location();
            if (!location.method().name().equals("spinning") || thread.frame(0).visibleVariables().size() < 3)
                continue;
            rounds = ((LongValue) get(0, "rounds")).value();
            long ahead = ((LongValue) get(0, "twice")).value() - 2 * rounds;
            if (ahead != 0 && ahead != 2)
                throw new AssertionError(locals(0));
        }
        set(0, "done", vm.mirrorOf(true));
    }

    void intrinsic() throws Exception {
        runTo(probe);
        BreakpointRequest request = breakAt(type("java.lang.Math").concreteMethodByName("max", "(II)I").location());
        runTo(request);
        requests.deleteEventRequest(request);
        say(here() + " " + thread.frame(0).getArgumentValues() + " from " + locals(1));
    }

    /** Weft has code of its own for Random.next, whose bytecode calls this. */
    void beneathIntrinsic() throws Exception {
        runTo(probe);
        ClassType seed = type("java.util.concurrent.atomic.AtomicLong");
        BreakpointRequest request = requests.createBreakpointRequest(seed.concreteMethodByName("get", "()J").location());
        AccessWatchpointRequest watch = requests.createAccessWatchpointRequest(seed.fieldByName("value"));
        request.addThreadFilter(thread);
        watch.addThreadFilter(thread);
        request.enable();
        runTo(request);
        say(here() + " from " + describe(thread.frame(1).location()));
        requests.deleteEventRequest(request);
        runOnceTo("Target", "nap");
        watch.enable();
        say(next(WatchpointEvent.class).field().name() + " in " + here() + " from " + describe(thread.frame(1).location()));
        requests.deleteEventRequest(watch);
    }

    void exceptions() throws Exception {
        ExceptionRequest request = requests.createExceptionRequest(null, true, true);
        request.addClassFilter("Target");
        request.enable();
        for (int i = 0; i < 2; i++) {
            ExceptionEvent event = next(ExceptionEvent.class);
            say(show(event.exception()) + " in " + locals(0) + ", caught " + describe(event.catchLocation()));
            if (i == 0) {
                step(STEP_LINE, STEP_OVER);
                say(here());
            }
        }
        requests.deleteEventRequest(request);
    }

    void fields() throws Exception {
        runTo(probe);
        ClassType counter = type("Target$Counter");
        List<EventRequest> watches = List.of(requests.createAccessWatchpointRequest(counter.fieldByName("count")),
                                             requests.createModificationWatchpointRequest(counter.fieldByName("count")),
                                             requests.createModificationWatchpointRequest(counter.fieldByName("label")));
        watches.forEach(EventRequest::enable);
        for (int i = 0; i < 4; i++) {
            WatchpointEvent event = next(WatchpointEvent.class);
            say(describe(event.location()) + " " + show(event.object()) + " " + event.valueCurrent()
                + (event instanceof ModificationWatchpointEvent store ? " becomes " + store.valueToBe() : ""));
        }
        requests.deleteEventRequests(watches);
    }

    void nativeFields() throws Exception {
        runTo(probe);
        Field number = type("java.io.FileDescriptor").fieldByName("fd");
        List<WatchpointRequest> watches =
            List.of(requests.createAccessWatchpointRequest(number), requests.createModificationWatchpointRequest(number));
        for (WatchpointRequest watch : watches) {
            watch.addThreadFilter(thread);
            watch.addClassFilter("java.io.FileInputStream");
            watch.enable();
        }
        Set<String> seen = new LinkedHashSet<>();
        while (next(Event.class) instanceof WatchpointEvent event)
            seen.add(here() + " finds it open " + (((IntegerValue) event.valueCurrent()).value() >= 0)
                     + (event instanceof ModificationWatchpointEvent store
                        ? ", and makes it " + (((IntegerValue) store.valueToBe()).value() >= 0) : ""));
        seen.forEach(Scenes::say);
        requests.deleteEventRequests(watches);
    }

    void methods() throws Exception {
        runTo(probe);
        MethodEntryRequest entries = requests.createMethodEntryRequest();
        MethodExitRequest exits = requests.createMethodExitRequest();
        entries.addClassFilter("Target*");
        exits.addClassFilter("Target*");
        entries.addThreadFilter(thread);
        entries.enable();
        exits.enable();
        for (boolean isOver = false; !isOver;) {
            LocatableEvent event = next(LocatableEvent.class);
            String name = event.location().method().name();
            say(event instanceof MethodExitEvent exit ? name + " returns " + exit.returnValue()
                                                      : name + thread.frame(0).getArgumentValues());
            isOver = name.equals("describe") && event instanceof MethodExitEvent;
        }
        requests.deleteEventRequests(List.of(entries, exits));
        exits = requests.createMethodExitRequest();
        exits.addInstanceFilter((ObjectReference) target.getValue(target.fieldByName("LOCK")));
        exits.enable();
        say(next(MethodExitEvent.class).method());
        requests.deleteEventRequest(exits);
    }

    private Value call(String name, Value... arguments) throws Exception {
        return target.invokeMethod(thread, target.methodsByName(name).get(0), List.of(arguments), 0);
    }

    /** To decode this method, Weft must load a class. The arguments may move meanwhile. */
    void firstCall() throws Exception {
        runTo(probe);
        ClassType number = type("java.math.BigInteger");
        ObjectReference result = (ObjectReference) ((ObjectReference) get(1, "base")).invokeMethod(
            thread, number.methodsByName("oddModPow").get(0), List.of(get(1, "power"), get(1, "modulus")), 0);
        say(result.invokeMethod(thread, number.concreteMethodByName("intValue", "()I"), List.of(), 0));
    }

    void calls() throws Exception {
        runTo(probe);
        say(call("describe", vm.mirrorOf(1.5), vm.mirrorOf("kg")));
        ClassType pair = type("Target$Pair");
        ObjectReference made = pair.newInstance(thread, pair.methodsByName("<init>").get(0),
                                                List.of(vm.mirrorOf(3), vm.mirrorOf(4)), 0);
        say(made.invokeMethod(thread, pair.methodsByName("toString").get(0), List.of(),
                              ObjectReference.INVOKE_SINGLE_THREADED));
        try {
            call("element", ((ArrayType) vm.classesByName("int[]").get(0)).newInstance(1), vm.mirrorOf(1));
        } catch (InvocationException e) {
            say(show(e.exception()));
        }
        say(locals(0));
    }

    void popping() throws Exception {
        runTo(probe);
        set(0, "value", vm.mirrorOf(5));
        thread.popFrames(thread.frame(0));
        say(locals(0));
        runTo(probe);
        say(locals(0));
        thread.popFrames(thread.frame(1));
        say(locals(0));
        runTo(probe);
        say(locals(0));
        runOnceTo("Target$Counter", "add");
        thread.popFrames(thread.frame(1));
        say(here() + " holds " + thread.ownedMonitors().size());
    }

    void returning() throws Exception {
        runTo(probe);
        thread.forceEarlyReturn(vm.mirrorOf(21));
        runOnceTo("Target", "inner end");
        say(get(0, "probed"));
        thread.forceEarlyReturn(vm.mirrorOf(1L << 40));
        runOnceTo("Target$Counter", "add");
        thread.forceEarlyReturn(vm.mirrorOf(-1));
        step(STEP_MIN, STEP_INTO);
        say(here());
        thread.forceEarlyReturn(vm.mirrorOf(-2));
    }

    void monitors() throws Exception {
        ObjectReference lock = (ObjectReference) target.getValue(target.fieldByName("LOCK"));
        List<EventRequest> all = List.of(requests.createMonitorWaitRequest(), requests.createMonitorWaitedRequest(),
                                         requests.createMonitorContendedEnterRequest(),
                                         requests.createMonitorContendedEnteredRequest());
        all.forEach(EventRequest::enable);
        for (boolean isOver = false; !isOver;) {
            Event event = next(Event.class);
            if (event instanceof MonitorWaitEvent wait && wait.monitor().equals(lock)) {
                say("waits for " + wait.timeout());
            } else if (event instanceof MonitorWaitedEvent waited && waited.monitor().equals(lock)) {
                say("timed out " + waited.timedout());
            } else if (event instanceof MonitorContendedEnterEvent enter && enter.monitor().equals(lock)) {
                say(thread.name() + " contends");
                target.setValue(target.fieldByName("contentionSeen"), vm.mirrorOf(true));
            } else if (event instanceof MonitorContendedEnteredEvent entered && entered.monitor().equals(lock)) {
                say(thread.name() + " has entered");
                isOver = true;
            } else if (event instanceof BreakpointEvent) {
                ThreadReference rival = lock.waitingThreads().get(0);
                say("owner " + lock.owningThread().name() + " " + lock.entryCount() + ", " + rival.name() + " "
                    + (rival.status() == ThreadReference.THREAD_STATUS_MONITOR) + " "
                    + rival.currentContendedMonitor().equals(lock));
                for (MonitorInfo held : thread.ownedMonitorsAndFrames())
                    say("held at depth " + held.stackDepth() + " " + held.monitor().equals(lock));
            }
        }
        requests.deleteEventRequests(all);
    }

    /** The thread waits for a lock, first in code that is cold and then in code that is hot. */
    void blocked() throws Exception {
        ThreadReference main = thread;
        for (int i = 0; i < 2; i++) {
            runTo(probe);
            thread = main;
            say(main.frame(0).location().method().name() + " " + get(0, "value"));
            try {
                main.forceEarlyReturn(vm.mirrorOf(-1));
            } catch (RuntimeException e) {
                say("cannot return");
            }
            try {
                main.popFrames(main.frame(0));
            } catch (RuntimeException e) {
                say("cannot be popped");
            }
        }
    }

    void stopping() throws Exception {
        runTo(probe);
        ClassType failure = (ClassType) ((ClassObjectReference) type("java.lang.Class").invokeMethod(
            thread, type("java.lang.Class").concreteMethodByName("forName", "(Ljava/lang/String;)Ljava/lang/Class;"),
            List.of(vm.mirrorOf("java.lang.IllegalStateException")), 0)).reflectedType();
        for (String line : List.of("second", "first", "careful end")) {
            runOnceTo("Target", line);
            thread.stop(failure.newInstance(thread, failure.concreteMethodByName("<init>", "(Ljava/lang/String;)V"),
                                            List.of(vm.mirrorOf("by the debugger")), 0));
        }
    }

    void virtualStopping() throws Exception {
        stopping();
    }

    void swapping() throws Exception {
        runTo(probe);
        breakAt("Target$Greeter", "greet");
        byte[] bytes = Scenes.class.getResourceAsStream("Target$Greeter.class").readAllBytes();
        vm.redefineClasses(Map.of(type("Target$Greeter"), new String(bytes, StandardCharsets.ISO_8859_1)
            .replace("before", "after!").getBytes(StandardCharsets.ISO_8859_1)));
        runOnceTo("Target$Greeter", "greet");
        say(here());
    }

    void instances() throws Exception {
        runTo(probe);
        say("variables of a method that has none: " + target.methodsByName("between").get(0).variables());
        List<ObjectReference> marked = type("Target$Marked").instances(0);
        say(marked.size() + " " + vm.instanceCounts(List.of(type("Target$Marked")))[0] + " "
            + marked.get(0).referringObjects(0).stream().map(Session::show).toList());
    }

    void unloading() throws Exception {
        ClassUnloadRequest request = requests.createClassUnloadRequest();
        request.addClassFilter("Target*");
        request.setSuspendPolicy(EventRequest.SUSPEND_NONE);
        request.enable();
        vm.resume();
        for (boolean isUnloaded = false, isOver = false; !isOver;) {
            if (take(Event.class) instanceof ClassUnloadEvent event) {
                say("unloaded " + event.className());
                isUnloaded = true;
            } else if (isUnloaded) {
                isOver = true;
            } else {
                vm.resume();
            }
        }
        target.setValue(target.fieldByName("unloadingSeen"), vm.mirrorOf(true));
    }

    private int depthOf(String method) throws Exception {
        int depth = 0;
        while (!thread.frame(depth).location().method().name().equals(method))
            depth++;
        return depth;
    }

    /** HotSpot sets a virtual thread's locals only in the top frame of one that is at an event. */
    void virtualLocals() throws Exception {
        runTo(probe);
        ThreadReference virtual = thread;
        set(2, "bonus", vm.mirrorOf(7));
        runTo(probe);
        thread = virtual;
        set(depthOf("descend"), "mine", vm.mirrorOf(10_000));
    }

    void virtual() throws Exception {
        runTo(probe);
        ThreadReference virtual = thread;
        say(ThreadReference.class.getMethod("isVirtual").invoke(virtual));
        sayLocals(3);
        set(0, "value", vm.mirrorOf(7));
        say(call("describe", vm.mirrorOf(1.0), vm.mirrorOf("m")));
        runTo(probe);
        thread = virtual;
        int top = depthOf("descend");
        say("parked " + (thread.status() == ThreadReference.THREAD_STATUS_WAIT) + " " + locals(top + 20));
        BreakpointRequest end = breakAt("Target", "descend end");
        for (int depth = 0; depth <= 12; depth++) {
            runTo(end);
            thread.forceEarlyReturn(vm.mirrorOf(((IntegerValue) get(0, "mine")).value() + 1));
        }
        runTo(end);
        requests.deleteEventRequest(end);
        say(locals(0));
        for (int i = 0; i < 7; i++)
            thread.popFrames(thread.frame(0));
        say(locals(0));
        thread.forceEarlyReturn(vm.mirrorOf(5));
    }

    public static void main(String[] arguments) throws Exception {
        List<String> names = List.of(arguments[1].split(","));
        Scenes scenes =
            new Scenes(Path.of(arguments[0]), List.of(arguments).subList(2, arguments.length), names);
        try {
            BreakpointRequest between = scenes.breakAt("Target", "between");
            for (String name : names) {
                scenes.runTo(between);
                say("== " + name);
                Scenes.class.getDeclaredMethod(name).invoke(scenes);
            }
            scenes.runTo(between);
            scenes.next(VMDeathEvent.class);
            say("status " + scenes.process.waitFor());
        } finally {
            scenes.process.destroyForcibly();
        }
    }
}
