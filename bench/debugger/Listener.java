import com.sun.jdi.*;
import com.sun.jdi.connect.*;
import com.sun.jdi.request.*;
import java.util.Map;

/** Listener PORT: debugs each VM that connects on the loopback address, one at a time, with the requests that a
 * debugger usually has and a breakpoint that is never reached. */
public class Listener {
    static void debug(VirtualMachine vm) throws InterruptedException {
        EventRequestManager requests = vm.eventRequestManager();
        Method unused = vm.classesByName("java.lang.Thread").get(0).methodsByName("dumpStack").get(0);
        ClassPrepareRequest deferred = requests.createClassPrepareRequest();
        deferred.addClassFilter("NeverLoaded");
        for (EventRequest request : new EventRequest[] {
                 requests.createBreakpointRequest(unused.location()), deferred,
                 requests.createExceptionRequest(null, false, true), requests.createThreadStartRequest(),
                 requests.createThreadDeathRequest()}) {
            request.setSuspendPolicy(EventRequest.SUSPEND_NONE);
            request.enable();
        }
        while (true)
            vm.eventQueue().remove().resume();
    }

    public static void main(String[] arguments) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.name().endsWith("SocketListen")).findAny().orElseThrow();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        settings.get("port").setValue(arguments[0]);
        connector.startListening(settings);
        while (true) {
            try {
                debug(connector.accept(settings));
            } catch (VMDisconnectedException ended) {
                System.out.println("a program has ended");
            }
        }
    }
}
