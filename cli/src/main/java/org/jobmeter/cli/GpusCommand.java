package org.jobmeter.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.bridge.symphony.Indices;
import org.jobmeter.bridge.symphony.Profile;
import org.jobmeter.bridge.symphony.Selection;
import org.jobmeter.cli.service.Parts;
import org.jobmeter.cli.settings.WrongUsage;
import org.jobmeter.reports.GpuList;
import org.jobmeter.schemas.Json;
import org.jobmeter.store.Inventory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "gpus", description = "The GPUs that the collectors have reported, and which hosts meet a requirement.")
final class GpusCommand extends BaseCommand {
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

    @Override
    int run(Parts parts) throws InterruptedException {
        indices.stream().filter(name -> !Indices.isKnown(name)).findFirst().ifPresent(name -> {
            throw new WrongUsage(name + " is not a GPU index; docs/schedulers.md lists them");
        });
        Profile profile = profileFile == null ? null : Profile.read(profileFile);
        List<Selection> selections = Stream.of(select, profile == null ? null : profile.requirement())
                .filter(Objects::nonNull)
                .map(Selection::new)
                .toList();
        List<Inventory> hosts = parts.queries().inventory(parts.settings().chosenCluster());
        boolean testing = select != null || profile != null;
        if (indices.isEmpty() && !testing) {
            Jobmeter.OUT.print(
                    output.isJson()
                            ? lines(hosts)
                            : GpuList.of(hosts, parts.settings().zone()));
            return 0;
        }
        selections.stream()
                .flatMap(selection -> selection.unchecked().stream())
                .distinct()
                .forEach(name -> System.err.println("Not checked, since it is not a GPU index: " + name));
        List<Map<String, @Nullable Object>> objects = new ArrayList<>();
        List<List<String>> rows = new ArrayList<>();
        boolean anyFits = false;
        for (Inventory host : hosts) {
            Indices values = new Indices(host.gpus());
            List<String> failures = new ArrayList<>(selections.stream()
                    .flatMap(selection -> selection.failures(values).stream())
                    .toList());
            failures.addAll(profile == null ? List.of() : profile.deviceFailures(values));
            anyFits |= failures.isEmpty();
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            object.put("cluster", host.cluster());
            object.put("host", host.host());
            List<String> row = new ArrayList<>(List.of(host.host()));
            indices.forEach(name -> {
                object.put(name, values.value(name));
                row.add(values.text(name));
            });
            if (testing) {
                object.put("matches", failures.isEmpty());
                object.put("failed", failures);
                row.addAll(List.of(failures.isEmpty() ? "yes" : "no", String.join("; ", failures)));
            }
            objects.add(object);
            rows.add(row);
        }
        List<String> headings = Stream.of(
                        List.of("NAME"), indices, testing ? List.of("MATCHES", "FAILED") : List.<String>of())
                .flatMap(List::stream)
                .toList();
        Jobmeter.OUT.print(output.isJson() ? lines(objects) : GpuList.table(headings, rows));
        return anyFits || !testing ? 0 : 1;
    }

    private static String lines(List<?> objects) {
        return objects.stream().map(object -> Json.write(object) + "\n").collect(Collectors.joining());
    }
}
