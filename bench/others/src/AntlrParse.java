import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserInterpreter;
import org.antlr.v4.tool.Grammar;

/** ANTLR analyses a grammar, then lexes and parses programs with it: automata, hashing and small objects. */
public final class AntlrParse {
    private static final String GRAMMAR = """
        grammar Small;
        unit : statement* EOF ;
        statement : 'if' '(' expression ')' statement ('else' statement)?
                  | 'while' '(' expression ')' statement
                  | '{' statement* '}'
                  | NAME '=' expression ';'
                  | expression ';' ;
        expression : NAME '(' (expression (',' expression)*)? ')'
                   | '-' expression
                   | expression ('*' | '/') expression
                   | expression ('+' | '-') expression
                   | expression ('<' | '==') expression
                   | '(' expression ')' | NAME | NUMBER | TEXT ;
        NAME : [a-z]+ ;
        NUMBER : [0-9]+ ;
        TEXT : '"' ~'"'* '"' ;
        SPACE : [ \\n]+ -> skip ;
        """;
    private static final String[] OPERATORS = {" * ", " / ", " + ", " - ", " < ", " == "};

    public static void main(String[] args) throws Exception {
        Inputs in = new Inputs(21);
        Grammar grammar = new Grammar(GRAMMAR);
        Checksum trees = new Checksum();
        for (int i = 60 * Inputs.scale(args); i > 0; i--) {
            StringBuilder program = new StringBuilder();
            for (int j = 0; j < 20; j++) {
                program.append(statement(in, 3));
            }
            var lexer = grammar.createLexerInterpreter(CharStreams.fromString(program.toString()));
            ParserInterpreter parser = grammar.createParserInterpreter(new CommonTokenStream(lexer));
            parser.setErrorHandler(new BailErrorStrategy());
            trees.add(parser.parse(grammar.getRule("unit").index).toStringTree(parser));
        }
        trees.print("trees");
    }

    private static String statement(Inputs in, int depth) {
        return switch (in.nextInt(depth > 0 ? 5 : 2)) {
            case 0 -> in.word() + " = " + expression(in, 3) + ";\n";
            case 1 -> expression(in, 2) + ";\n";
            case 2 -> "if (" + expression(in, 2) + ") " + statement(in, depth - 1);
            case 3 -> "while (" + expression(in, 2) + ") " + statement(in, depth - 1);
            default -> "{ " + statement(in, depth - 1) + statement(in, depth - 1) + "}\n";
        };
    }

    private static String expression(Inputs in, int depth) {
        return switch (in.nextInt(depth > 0 ? 7 : 3)) {
            case 0 -> in.word();
            case 1 -> String.valueOf(in.nextInt(1000));
            case 2 -> '"' + in.words(3) + '"';
            case 3 -> in.word() + "(" + expression(in, depth - 1) + ", " + expression(in, depth - 1) + ")";
            case 4 -> "(-" + expression(in, depth - 1) + ")";
            default -> expression(in, depth - 1) + OPERATORS[in.nextInt(OPERATORS.length)] + expression(in, depth - 1);
        };
    }
}
