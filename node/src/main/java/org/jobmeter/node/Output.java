package org.jobmeter.node;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.schemas.Csv;
import org.jobmeter.schemas.Json;
import picocli.CommandLine.Option;

/** The flag for the form of a command's output, and the forms that all commands share. */
public class Output {
    /** The forms. The last two are for reports and usage. */
    public enum Format {
        TEXT,
        JSON,
        CSV,
        LSF,
        HTML
    }

    @Option(
            names = "--format",
            paramLabel = "FORM",
            description = "text (the default), json (an object a line) or csv. Reports also take lsf and html.")
    Format format = Format.TEXT;

    private final Csv csv = new Csv();

    /** The form, which must be text, JSON, CSV or one of these. */
    public Format format(Format... more) {
        if (format.compareTo(Format.CSV) > 0 && !List.of(more).contains(format)) {
            throw new WrongUsage("this command has no --format " + format.name().toLowerCase(Locale.ROOT)
                    + ": use text, json or csv");
        }
        return format;
    }

    public boolean isData() {
        return format == Format.JSON || format == Format.CSV;
    }

    /** The objects as JSON or CSV, or else the text. */
    public String show(List<?> objects, Supplier<String> text) {
        return switch (format()) {
            case JSON ->
                objects.stream().map(object -> Json.write(object) + "\n").collect(Collectors.joining());
            case CSV -> objects.stream().map(csv::row).collect(Collectors.joining());
            default -> text.get();
        };
    }
}
