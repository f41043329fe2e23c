package demo;

import java.util.ResourceBundle;

public class Build {
    /** The VM that the build tool ran on. */
    public static String vm() {
        return ResourceBundle.getBundle("build").getString("vm");
    }
}
