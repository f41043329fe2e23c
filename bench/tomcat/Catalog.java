import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;

/** Answers /hello with a greeting, and /about with what the process knows of itself. */
public final class Catalog extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        PrintWriter out = response.getWriter();
        if (request.getServletPath().equals("/hello")) {
            out.println("Hello, " + request.getParameter("name") + ", over " + request.getScheme());
            return;
        }
        out.println("vm=" + System.getProperty("java.vm.name"));
        out.println("version=" + getServletContext().getInitParameter("version"));
        out.println("classes=" + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
    }
}
