// Mockito and Byte Buddy attach their agent to a VM whose methods are hot already.
import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.mockito.Mockito.*;

import java.util.StringJoiner;
import java.util.UUID;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.agent.builder.ResettableClassFileTransformer;
import net.bytebuddy.asm.Advice;

/** Not nested: Debian's Mockito is older than nests. */
final class Till {
    int price(int item) { return item & 3; }
}

public class Mocking {
    static class Shouting {
        @Advice.OnMethodExit
        static void exit(@Advice.Return(readOnly = false) String text) { text = text.toUpperCase() + "!"; }
    }

    static long total(Till till, int items) {
        long sum = 0;
        for (int i = 0; i < items; i++) sum += till.price(i);
        return sum;
    }

    static String spell(UUID id) {
        String last = null;
        for (int i = 0; i < 3000; i++) last = id.toString();
        return last;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++) total(new Till(), 100);
        UUID id = new UUID(0xabcdefL, 0xfeL);
        System.out.println(spell(id));

        Till till = mock(Till.class);
        when(till.price(2)).thenReturn(100);
        System.out.println(total(till, 4) + " " + total(new Till(), 4));
        verify(till, times(4)).price(anyInt());
        StringJoiner joiner = mock(StringJoiner.class);
        when(joiner.length()).thenReturn(42);
        System.out.println(joiner.length() + " " + new StringJoiner(",").add("a").length());

        ResettableClassFileTransformer shouting = new AgentBuilder.Default()
                .disableClassFormatChanges()
                .with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
                .with(new AgentBuilder.RedefinitionStrategy.DiscoveryStrategy.Explicit(UUID.class))
                .ignore(named(""))
                .type(named("java.util.UUID"))
                .transform((builder, type, loader, module, domain) ->
                        builder.visit(Advice.to(Shouting.class).on(named("toString"))))
                .installOn(ByteBuddyAgent.install());
        System.out.println(spell(id));
        ByteBuddyAgent.getInstrumentation().removeTransformer(shouting);
        try {
            ByteBuddyAgent.getInstrumentation().retransformClasses(UUID.class);
        } catch (java.lang.instrument.UnmodifiableClassException e) {
            throw new AssertionError(e);
        }
        System.out.println(spell(id));
    }
}
