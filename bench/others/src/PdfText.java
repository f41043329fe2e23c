import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.text.PDFTextStripper;

/** PDFBox embeds a font, writes a document, parses it and extracts its text: streams, tokens and matrices. */
public final class PdfText {
    /** An embedded font keeps PDFBox from searching the system's fonts and caching what it finds. */
    private static final String FONT = "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";

    public static void main(String[] args) throws IOException {
        Inputs in = new Inputs(28);
        StringBuilder written = new StringBuilder();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (PDDocument document = new PDDocument()) {
            PDFont font = PDType0Font.load(document, PDDocument.class.getResourceAsStream(FONT));
            for (int i = 12 * Inputs.scale(args); i > 0; i--) {
                written.append(addPage(document, font, in));
            }
            document.save(file);
        }
        try (PDDocument document = PDDocument.load(file.toByteArray())) {
            PDFTextStripper stripper = new PDFTextStripper();
            stripper.setSortByPosition(true);
            String text = stripper.getText(document);
            if (!text.contentEquals(written)) {
                throw new IllegalStateException("the extracted text is not what was written");
            }
            new Checksum().add(text).print("text");
        }
    }

    private static String addPage(PDDocument document, PDFont font, Inputs in) throws IOException {
        PDPage page = new PDPage();
        document.addPage(page);
        StringBuilder text = new StringBuilder();
        try (PDPageContentStream content = new PDPageContentStream(document, page)) {
            content.beginText();
            content.setFont(font, 10);
            content.newLineAtOffset(50, 740);
            for (int i = 0; i < 45; i++) {
                String line = in.words(10);
                content.showText(line);
                content.newLineAtOffset(0, -15);
                text.append(line).append('\n');
            }
            content.endText();
        }
        return text.toString();
    }
}
