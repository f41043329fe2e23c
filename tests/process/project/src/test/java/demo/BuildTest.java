package demo;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class BuildTest {
    private static final String EXPECTED = System.getenv("EXPECTED_VM");

    @Test
    public void builtOnTheExpectedVm() {
        assertEquals(EXPECTED, Build.vm());
    }

    @Test
    public void forkedOnTheExpectedVm() {
        assertEquals(EXPECTED, System.getProperty("java.vm.name"));
    }
}
