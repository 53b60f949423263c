package org.jobmeter.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jobmeter.bridge.symphony.Indices;
import org.jobmeter.bridge.symphony.Profile;
import org.jobmeter.bridge.symphony.Selection;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.node.Output;
import org.jobmeter.node.Program;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.reports.GpuList;
import org.jobmeter.store.GpuState;
import org.jobmeter.store.Inventory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "gpus",
        description = "The GPUs that the collectors have reported, their health, and which hosts meet a requirement.",
        footerHeading = "%nExamples:%n",
        footer = {"  jobmeter gpus", "  jobmeter gpus -o ngpus,gpushared --select 'select(gpushared > 0)'"})
final class GpusCommand extends PartsCommand {
    @Option(
            names = "-o",
            split = ",",
            paramLabel = "INDEX",
            description = "A column for each of these indices, as in egosh resource list -o.")
    List<String> indices = new ArrayList<>();

    @Option(
            names = "--select",
            paramLabel = "EXPR",
            description = "A requirement string, such as 'select(gpushared > 0)'.")
    @Nullable
    String select;

    @Option(names = "--profile", paramLabel = "FILE", description = "A Symphony application profile.")
    @Nullable
    Path profileFile;

    @Mixin
    Output output = new Output();

    /** A host's indices, and the terms that it fails. */
    private record Match(Inventory host, Indices values, List<String> failed) {}

    @Override
    int run(Parts parts) throws InterruptedException {
        indices.stream().filter(name -> !Indices.isKnown(name)).findFirst().ifPresent(name -> {
            throw new WrongUsage(name + " is not a GPU index; docs/schedulers.md lists them");
        });
        String cluster = parts.settings().chosenCluster();
        if (indices.isEmpty() && !isTesting()) {
            List<GpuState> gpus = parts.queries().gpus(cluster);
            Program.OUT.print(output.show(gpus, () -> GpuList.of(gpus)));
            return 0;
        }
        Function<Inventory, Match> test = test();
        List<Match> matches =
                parts.queries().inventory(cluster).stream().map(test).toList();
        Program.OUT.print(output.show(matches.stream().map(this::object).toList(), () -> table(matches)));
        return !isTesting() || matches.stream().anyMatch(match -> match.failed().isEmpty()) ? 0 : 1;
    }

    private boolean isTesting() {
        return select != null || profileFile != null;
    }

    private Function<Inventory, Match> test() {
        Profile profile = profileFile == null ? null : Profile.read(profileFile);
        List<Selection> selections = Stream.of(select, profile == null ? null : profile.requirement())
                .filter(Objects::nonNull)
                .map(Selection::new)
                .toList();
        selections.stream()
                .flatMap(selection -> selection.unchecked().stream())
                .distinct()
                .forEach(name -> System.err.println("Not checked, since it is not a GPU index: " + name));
        return host -> {
            Indices values = new Indices(host.gpus());
            List<String> failed = new ArrayList<>();
            selections.forEach(selection -> failed.addAll(selection.failures(values)));
            failed.addAll(profile == null ? List.of() : profile.deviceFailures(values));
            return new Match(host, values, failed);
        };
    }

    private Map<String, @Nullable Object> object(Match match) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("cluster", match.host().cluster());
        object.put("host", match.host().host());
        indices.forEach(name -> object.put(name, match.values().value(name)));
        if (isTesting()) {
            object.put("matches", match.failed().isEmpty());
            object.put("failed", match.failed());
        }
        return object;
    }

    private String table(List<Match> matches) {
        return GpuList.table(
                row("NAME", name -> name, "MATCHES", "FAILED"),
                matches.stream()
                        .map(match -> row(
                                match.host().host(),
                                match.values()::text,
                                match.failed().isEmpty() ? "yes" : "no",
                                String.join("; ", match.failed())))
                        .toList());
    }

    private List<String> row(String first, UnaryOperator<String> cell, String... verdict) {
        List<String> row = new ArrayList<>(List.of(first));
        indices.stream().map(cell).forEach(row::add);
        row.addAll(isTesting() ? List.of(verdict) : List.of());
        return row;
    }
}
