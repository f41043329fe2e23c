import java.io.StringReader;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.SaxonApiException;
import net.sf.saxon.s9api.XQueryEvaluator;

/** Saxon compiles an XQuery and runs it over parsed documents: expression trees and chains of iterators. */
public final class SaxonQuery {
    private static final String QUERY = """
        declare function local:initials($words as xs:string*) as xs:string {
            if (empty($words)) then '' else concat(upper-case(substring($words[1], 1, 1)), local:initials(tail($words)))
        };
        <report>{
            for $book in //book[@year > 1920]
            group by $shelf := string($book/@shelf)
            order by count($book) descending, $shelf
            return <shelf name="{$shelf}" price="{format-number(avg($book/price ! xs:decimal(.)), '0.00')}">{
                for $title in $book/title[matches(., '(ka|lo)[a-z]+ ')]
                order by $title
                return <title short="{local:initials(tokenize($title, ' '))}">{replace($title, '[aeiou]', '')}</title>
            }</shelf>
        }</report>
        """;

    public static void main(String[] args) throws SaxonApiException {
        Inputs in = new Inputs(29);
        Processor saxon = new Processor(false);
        XQueryEvaluator query = saxon.newXQueryCompiler().compile(QUERY).load();
        Checksum reports = new Checksum();
        for (int i = 18 * Inputs.scale(args); i > 0; i--) {
            StringBuilder library = new StringBuilder("<library>");
            for (int j = 0; j < 200; j++) {
                library.append("<book year='" + (1900 + in.nextInt(120)) + "' shelf='" + in.word().substring(0, 2)
                               + "'><title>" + in.words(6) + "</title><price>" + in.nextInt(80) + ".50</price></book>");
            }
            query.setSource(new StreamSource(new StringReader(library + "</library>")));
            reports.add(query.evaluateSingle().toString());
        }
        reports.print("reports");
    }
}
