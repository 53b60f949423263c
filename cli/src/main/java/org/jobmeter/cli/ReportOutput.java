package org.jobmeter.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.time.ZoneId;
import java.util.List;
import org.jobmeter.node.Output;
import org.jobmeter.reports.TextReport;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.JobReport;

/** Prints reports in the form that the flag asks for. */
final class ReportOutput extends Output {
    private String separator = "";

    void print(List<JobReport> reports, ZoneId zone, PrintStream out) {
        StringBuilder text = new StringBuilder();
        for (JobReport report : reports) {
            text.append(show(List.of(report), () -> separator + TextReport.of(report, zone)));
            separator = "\n";
        }
        out.writeBytes(text.toString().getBytes(UTF_8));
        if (out.checkError()) {
            throw new Failure("cannot write the report");
        }
    }
}
