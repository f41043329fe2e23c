package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.ArrayList;
import java.util.List;
import source.driver.Rows;
import source.generator.Variable.Role;

/** Loops over long arrays whose rounds all take one path, so that they may become vector loops. */
final class ArrayLoops {
    static final List<Shape> SHAPES = List.of(Shape.nesting(5, ANY, ArrayLoops::write));

    private record Row(String name, Type element) {}

    private final Body b;
    private final Dice dice;
    private final List<Row> rows = new ArrayList<>();
    private final List<Variable> carried = new ArrayList<>();
    private final String count, offset, stride, matrix, cells;
    /** From 0 to the count, one way or the other. */
    private String round;
    /** What is added to that in each round, as a rule. */
    private int step = 1;

    private static void write(Body b) {
        if (!b.isRoot || b.runs > 1 || b.isRare) return;
        b.spend(8);
        for (int i = b.dice.between(1, 3); i > 0; i--) b.block("", () -> new ArrayLoops(b).loop());
    }

    private ArrayLoops(Body b) {
        this.b = b;
        dice = b.dice;
        count = declare("int", "Rows.count()");
        offset = declare("int", "Rows.offset()");
        stride = declare("int", "Rows.stride()");
        Type usual = dice.oneIn(3) ? dice.pick(PRIMITIVES) : dice.oneOf(INT, INT, LONG, FLOAT, DOUBLE);
        for (int i = dice.between(1, 3); i > 0; i--) {
            Type type = rows.isEmpty() || !dice.oneIn(4) ? usual : dice.pick(PRIMITIVES);
            rows.add(new Row(declare(type + "[]", "Rows." + type + "s()"), type));
        }
        matrix = dice.oneIn(5) ? declare("int[][]", "Rows.matrix()") : null;
        cells = dice.oneIn(8) ? declare("Cell[]", "Rows.cells()") : null;
        for (int i = dice.below(3); i > 0; i--) {
            Type type = usual.compareTo(INT) >= 0 && !dice.oneIn(4) ? usual : dice.oneOf(INT, LONG, FLOAT, DOUBLE);
            carried.add(b.declareHidden(type, Role.FREE, "(" + type + ") " + offset));
        }
    }

    private String declare(String type, String value) {
        String name = b.newName("r");
        b.line(type + " " + name + " = " + value + ";");
        return name;
    }

    private void loop() {
        String heading = heading();
        Runnable loop = () -> b.block(heading, () -> {
            for (int i = dice.oneOf(1, 1, 2, 3); i > 0; i--) statement();
        });
        if (dice.oneIn(3)) {
            b.block("try", loop);
            b.block("catch (RuntimeException e)", () -> b.line("Observer.caught(e);"));
        } else {
            loop.run();
        }
        carried.forEach(variable -> Sums.add(b, variable));
        b.line("Rows.observeAndForget();");
    }

    /** The counter is declared outside, so that its last value is seen. */
    private String heading() {
        int form = dice.below(9);
        String start = switch (form) {
            case 0, 1 -> count;
            case 2 -> "Rows.nearLimit()";
            default -> "0";
        };
        Variable k = b.declareHidden(form == 3 ? LONG : INT, Role.COUNTER, start);
        carried.add(k);
        if (form < 2) step = -1 - form;
        round = form == 3 ? "(int) " + k : k.name();
        return "for (; " + switch (form) {
            case 0 -> k + " > 0; " + k + "--";
            case 1 -> k + " >= 0; " + k + " -= 2";
            case 2 -> {
                String first = declare("int", k.name());
                round = "(" + k + " - " + first + ")";
                yield k + " > 0 && " + round + " < " + count + "; " + k + "++";
            }
            case 4 -> k + " != " + count + "; " + k + "++";
            case 5 -> k + " <= " + count + "; " + k + " += " + declare("int", "Math.max(1, " + stride + ")");
            default -> k + " < " + count + "; " + k + "++";
        } + ")";
    }

    private void statement() {
        Row row = dice.pick(rows);
        Type type = row.element();
        Variable variable = dice.pick(carried);
        int choice = dice.below(variable.role() == Role.FREE ? 16 : 11);
        if (choice < 3 || type == BOOLEAN && choice < 10) {
            b.line(row.name() + "[" + index() + "] = " + value(type, 2) + ";");
        } else if (choice < 5) {
            b.line(row.name() + "[" + index() + "] " + operator(type) + "= " + value(type, 1) + ";");
        } else if (choice < 7) {
            scatter(row);
        } else if (choice < 10) {
            recur(row, variable);
        } else if (choice == 10) {
            b.line("if (" + value(INT, 1) + dice.oneOf(" == ", " == ", " > 2100000000 + ") + offset + " * 31) break;");
        } else if (choice == 11) {
            b.line(variable + " = " + value(variable.type(), 1) + ";");
        } else {
            b.line(variable + " = " + chain(variable.name(), variable.type()) + ";");
        }
    }

    /** Such a store runs for many rounds at once only if nothing else touches its array, so the value is in none. */
    private void scatter(Row row) {
        Type type = row.element();
        String index = dice.oneOf(round + " >> 1", round + " * " + round + " % " + count, "(" + round + " ^ 5) + " + offset);
        b.line(row.name() + "[" + index + "] " + (dice.oneIn(2) ? "" : operator(type)) + "= (" + type + ") (" + round + " * 7 - "
               + offset + ");");
    }

    /** Mostly, a round reads the element that the one before has written. */
    private void recur(Row row, Variable variable) {
        Type type = row.element();
        String before = row.name() + "[" + round + " + " + (dice.oneIn(5) ? dice.between(0, 4) : 2 - step) + "]";
        String target = row.name() + "[" + round + " + 2] = (" + type + ") ";
        if (variable.role() == Role.FREE && dice.oneIn(2)) {
            b.line(target + "(" + round + " * 3 + " + offset + ");");
            b.line(variable + " += " + before + ";");
        } else if (dice.oneIn(2)) {
            b.line(target + "(" + before + " " + operator(type) + " (" + type + ") " + round + ");");
        } else {
            b.line(target + chain(before, type) + ";");
        }
    }

    /** One line of arithmetic on a value from the round before. */
    private String chain(String start, Type type) {
        String text = start;
        for (int i = dice.between(1, 3); i > 0; i--) {
            String other = value(type, 0), operator = operator(type);
            text = dice.oneIn(3) ? "(" + other + " " + operator + " " + text + ")" : "(" + text + " " + operator + " " + other + ")";
        }
        return type == INT && dice.oneIn(4) ? "Math.max(" + text + ", " + value(INT, 0) + ")" : text;
    }

    private String operator(Type type) {
        return type.isFloating() ? dice.oneOf("+", "+", "-", "*", "/") : dice.oneOf("+", "+", "-", "*", "^", "|", "&");
    }

    private String index() {
        return switch (dice.below(14)) {
            case 0, 1 -> round + " + " + dice.below(Rows.MARGIN / 2);
            case 2, 3 -> round + " + " + offset;
            case 4 -> count + " - " + round;
            case 5 -> round + " * " + dice.oneOf("2", stride) + " + " + dice.oneOf("0", "1", offset);
            case 6 -> offset;
            case 7 -> round + " >> " + dice.between(1, 3);
            case 8 -> leaf(INT) + " & " + dice.oneOf("3", "15", "(" + offset + " + 12)");
            default -> round;
        };
    }

    private String value(Type type, int depth) {
        if (type == BOOLEAN) return dice.oneOf("true", "false", dice.pick(rows).element() == BOOLEAN ? element(BOOLEAN) : "ON");
        if (depth == 0) return leaf(type);
        String left = value(type, depth - 1);
        return "((" + type + ") " + switch (dice.below(10)) {
            case 0 -> value(dice.oneOf(INT, LONG, FLOAT, DOUBLE), depth - 1);
            case 1 -> "Math.abs(" + left + ")";
            case 2 -> type.isFloating() ? "Math.sqrt(" + left + ")" : "(" + left + dice.oneOf(" << ", " >> ", " >>> ") + leaf(INT) + ")";
            case 3 -> "(" + left + dice.oneOf(" / ", " % ") + dice.oneOf("7", "4", stride, "(" + round + " + " + stride + " * 60 - 30)") + ")";
            default -> "(" + left + " " + operator(type) + " " + value(type, depth - 1) + ")";
        } + ")";
    }

    private String element(Type type) {
        return rows.stream().filter(row -> row.element() == type).findFirst().orElseThrow().name() + "[" + index() + "]";
    }

    private String leaf(Type type) {
        Row row = dice.pick(rows);
        return "((" + type + ") " + switch (dice.below(12)) {
            case 0 -> Literals.of(dice, type);
            case 1 -> offset;
            case 2 -> "(" + round + " * " + dice.oneOf("3", "0x10000001", offset) + ")";
            case 3 -> dice.pick(carried).name();
            case 4, 5 -> matrix == null ? "(" + round + ")" : dice.oneOf(matrix + "[" + round + "]", matrix + "[" + offset + "]")
                                                                + dice.oneOf("[" + index() + "]", ".length");
            case 6, 7 -> cells == null ? stride : cells + "[" + index() + "]." + dice.oneOf("b", "c", "s", "i", "j", "f", "d");
            default -> row.element() == BOOLEAN ? count : row.name() + "[" + index() + "]";
        } + ")";
    }
}
