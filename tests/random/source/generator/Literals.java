package source.generator;

import driver.State;

/** Constants: small ones, those at the edges of their types, and the static finals that only the VM can fold. */
final class Literals {
    static String of(Dice dice, Type type) {
        return switch (type) {
            case BOOLEAN -> dice.oneOf("true", "false", "ON", "OFF");
            case INT -> integer(dice);
            case LONG -> "(" + State.EDGE_LONGS[dice.below(State.EDGE_LONGS.length)] + "L)";
            case DOUBLE -> floating(dice);
            case FLOAT -> "((float) " + floating(dice) + ")";
            case STRING -> dice.oneOf("\"even\"", "\"shuttle\"", "\"\\u03bboom\"");
            default -> "((" + type + ") " + integer(dice) + ")";
        };
    }

    private static String integer(Dice dice) {
        return switch (dice.below(5)) {
            case 0 -> "(" + State.EDGE_INTS[dice.below(State.EDGE_INTS.length)] + ")";
            case 1 -> dice.oneOf("ZERO", "ONE", "SOME");
            default -> String.valueOf(dice.below(10));
        };
    }

    private static String floating(Dice dice) {
        double value = dice.oneIn(3) ? State.EDGE_DOUBLES[dice.below(State.EDGE_DOUBLES.length)]
                                     : dice.between(-40, 40) / 8.0;
        if (Double.isFinite(value)) return "(" + value + ")";
        return Double.isNaN(value) ? "Double.NaN" : value > 0 ? "Double.POSITIVE_INFINITY" : "Double.NEGATIVE_INFINITY";
    }
}
