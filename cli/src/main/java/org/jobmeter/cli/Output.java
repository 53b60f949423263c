package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.time.ZoneId;
import java.util.List;
import org.jobmeter.reports.TextReport;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;
import org.jobmeter.schemas.Json;
import picocli.CommandLine.Option;

/** The flag for the form of the output, and the printing of reports in it. */
final class Output {
    /** The forms. */
    enum Format {
        TEXT,
        JSON
    }

    @Option(names = "--format", paramLabel = "text|json", description = "json is one object a line. Default: text.")
    Format format = Format.TEXT;

    private String separator = "";

    boolean isJson() {
        return format == Format.JSON;
    }

    void print(List<JobReport> reports, ZoneId zone, PrintStream out) {
        StringBuilder text = new StringBuilder();
        for (JobReport report : reports) {
            text.append(isJson() ? Json.write(report) + "\n" : separator + TextReport.of(report, zone));
            separator = "\n";
        }
        out.writeBytes(text.toString().getBytes(UTF_8));
        if (out.checkError()) {
            throw new Failure("cannot write the report");
        }
    }
}
