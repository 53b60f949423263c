package org.jobmeter.reports;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Sheets as HTML that needs no other file and has no script. The templates escape all text. */
public final class Html {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);

    private Html() {}

    public static String page(List<Sheet> sheets) {
        return render("page.jte", Map.of("sheets", sheets));
    }

    /** For mail programs, which know tables and inline styles. The charts are the attached images chart0 and so on. */
    public static String mail(Sheet sheet, String footer) {
        return render("mail.jte", Map.of("sheet", sheet, "footer", footer));
    }

    private static String render(String template, Map<String, Object> parameters) {
        StringOutput output = new StringOutput();
        TEMPLATES.render(template, parameters, output);
        // A page may be printed to a terminal too. The templates' only controls are line breaks.
        return output.toString().lines().map(Page::visible).collect(Collectors.joining("\n", "", "\n"));
    }

    /** Dark enough for text on white. */
    public static String colour(Sheet.Tone tone) {
        return switch (tone) {
            case PLAIN -> "#3b6ea5";
            case GOOD -> "#1a7f37";
            case HINT -> "#0a7187";
            case WARNING -> "#a85d00";
            case CRITICAL -> "#c62828";
        };
    }
}
