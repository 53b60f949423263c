package org.jobmeter.bridge.lsf;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.bridge.Sizes;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.LsfConf;
import org.jobmeter.schemas.RequestScope;
import org.jspecify.annotations.Nullable;

/**
 * What a site has configured that its records do not say. Null is unknown.
 *
 * @param memoryUnitBytes the unit of a bare figure in {@code rusage[mem=...]}
 * @param memoryScope what that figure is for
 * @param gpusPerTask whether a bare number of GPUs is for each task, and not each host
 */
public record LsfSite(
        String cluster,
        @Nullable Long memoryUnitBytes,
        @Nullable RequestScope memoryScope,
        boolean gpusPerTask) {
    /** Reads lsf.conf, lsb.params and lsb.resources below LSF_ENVDIR. */
    public static LsfSite read(String cluster, Path envDir) {
        try {
            LsfConf conf = LsfConf.read(envDir.resolve("lsf.conf"));
            Path batch = Path.of(
                    conf.value("LSB_CONFDIR").orElse(envDir.resolve("lsbatch").toString()));
            Long unit = Sizes.bytes("1" + conf.value("LSF_UNIT_FOR_LIMITS").orElse("KB"), null);
            List<Path> directories = Stream.of(requireNonNullElse(batch.toFile().listFiles(), new File[0]))
                    .map(directory -> directory.toPath().resolve("configdir"))
                    .filter(directory -> Files.exists(directory.resolve("lsb.params")))
                    .toList();
            Optional<Path> own = directories.stream()
                    .filter(directory -> directories.size() == 1 || directory.endsWith(Path.of(cluster, "configdir")))
                    .findFirst();
            if (own.isEmpty()) {
                return new LsfSite(cluster, unit, null, false);
            }
            Path resources = own.get().resolve("lsb.resources");
            String methods = Files.exists(resources) ? LsfConf.read(resources).text() : "";
            RequestScope usual = LsfConf.read(own.get().resolve("lsb.params"))
                    .value("RESOURCE_RESERVE_PER_(?:TASK|SLOT)")
                    .filter(answer -> answer.matches("(?i)y(es)?"))
                    .map(yes -> RequestScope.SLOT)
                    .orElse(RequestScope.HOST);
            return new LsfSite(
                    cluster,
                    unit,
                    method(methods, "mem").orElse(usual),
                    method(methods, "ngpus_physical").orElse(usual) == RequestScope.SLOT);
        } catch (IOException e) {
            throw Failure.of("cannot read LSF's configuration", e);
        }
    }

    private static Optional<RequestScope> method(String resources, String resource) {
        return Pattern.compile("(?m)^\\h*" + resource + "\\h+PER_(TASK|SLOT|HOST|JOB)\\b")
                .matcher(resources)
                .results()
                .findFirst()
                .map(found -> Requirement.scope(found.group(1)));
    }
}
