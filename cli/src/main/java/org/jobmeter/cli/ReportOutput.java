package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jobmeter.cli.service.Site;
import org.jobmeter.node.Output;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.reports.Html;
import org.jobmeter.reports.LsfReport;
import org.jobmeter.reports.ReportSheet;
import org.jobmeter.reports.Sheet;
import org.jobmeter.reports.Style;
import org.jobmeter.reports.Terminal;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.store.Prices;
import org.jspecify.annotations.Nullable;

/** Prints reports in the form that the flag asks for. */
final class ReportOutput extends Output {
    /** What the command's page is printed on. The launcher lists those that are terminals. */
    static final String STANDARD_OUTPUT = "1";

    static final String STANDARD_ERROR = "2";

    /** A report with what it comes to, where the site has rates. */
    private record Priced(
            @JsonUnwrapped JobReport report,
            @Nullable Double cost,
            String currency,
            @Nullable Double co2_kilograms,
            boolean fully_priced) {}

    private final List<Sheet> pages = new ArrayList<>();
    private String separator = "";

    static Style style(Settings settings, String descriptor) {
        return new Site(settings)
                .style(System.getProperty("launcher.terminals", "").contains(descriptor)
                        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
                        && !"dumb".equals(System.getenv("TERM")));
    }

    Format form() {
        return format(Format.LSF, Format.HTML);
    }

    /** HTML is one page for all, which {@link #finish} prints. */
    void print(List<JobReport> reports, Style style, PrintStream out) {
        StringBuilder text = new StringBuilder();
        for (JobReport report : reports) {
            switch (form()) {
                case JSON, CSV -> text.append(show(List.of(data(report, style.prices())), String::new));
                case LSF -> text.append(separator).append(LsfReport.of(report));
                default -> text.append(page(ReportSheet.of(report, style), style));
            }
            separator = "\n";
        }
        write(text.toString(), out);
    }

    void print(Sheet sheet, Style style, PrintStream out) {
        write(page(sheet, style), out);
        separator = "\n";
    }

    private String page(Sheet sheet, Style style) {
        if (form() == Format.HTML) {
            pages.add(sheet);
            return "";
        }
        return separator + Terminal.of(sheet, style);
    }

    private Object data(JobReport report, Prices prices) {
        if (form() == Format.CSV) { // A spreadsheet's cell has no room for them.
            report.setTimelines(List.of());
        }
        if (!prices.hasCost() && !prices.hasCarbon()) {
            return report;
        }
        Prices.Bill bill = prices.bill(report);
        return new Priced(report, bill.cost(), prices.currency(), bill.co2Kilograms(), bill.complete());
    }

    void finish(PrintStream out) {
        if (!pages.isEmpty()) {
            write(Html.page(pages), out);
        }
    }

    private static void write(String text, PrintStream out) {
        out.writeBytes(text.getBytes(UTF_8));
        if (out.checkError()) {
            throw new Failure("cannot write the report");
        }
    }
}
