package org.jobmeter.bridge.lsf;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.schemas.RequestScope;
import org.jspecify.annotations.Nullable;

/** A resource requirement with a {@code -gpu} string, as far as accounting needs them. */
record Requirement(String resources, String gpuOptions) {
    private static final Pattern RUSAGE = Pattern.compile("rusage\\s*\\[([^\\[\\]]*+)]");
    private static final Pattern MEMORY =
            Pattern.compile("(?<![\\w.])mem\\s*=\\s*([^:,/|\\s]+)(?:/(task|slot|host|job))?");
    private static final Pattern GPUS = Pattern.compile(
            "\\bngpus(?:_physical|_excl_p|_excl_t|_shared)?\\s*=\\s*(\\d{1,6})[.\\d]*(?:/(task|host))?");
    private static final Pattern NUM = Pattern.compile("(\\d{1,6})(?:/(task|host))?");
    private static final Pattern PTILE = Pattern.compile("span\\s*\\[[^\\[\\]]*ptile\\s*=\\s*(\\d{1,6})");
    private static final Pattern ONE_HOST = Pattern.compile("span\\s*\\[\\s*hosts\\s*=\\s*1\\b");

    /** An amount as it is written, and what it is for, where the requirement itself says. */
    record Amount(String figure, @Nullable RequestScope scope) {}

    static RequestScope scope(String word) {
        return word.equalsIgnoreCase("task") ? RequestScope.SLOT : RequestScope.valueOf(word.toUpperCase(Locale.ROOT));
    }

    /** A compound requirement, or one with alternatives, has several, and which applied to what is not known. */
    private List<Amount> reserved(Pattern pattern) {
        if (!resources.contains("rusage")) {
            return List.of();
        }
        List<Amount> amounts = new ArrayList<>();
        RUSAGE.matcher(resources)
                .results()
                .flatMap(section -> pattern.matcher(section.group(1)).results())
                .map(Requirement::amount)
                .distinct()
                .forEach(amounts::add);
        if (resources.contains("{") && amounts.size() == 1) {
            amounts.add(amounts.get(0));
        }
        return amounts;
    }

    private static Amount amount(MatchResult found) {
        return new Amount(found.group(1), found.group(2) == null ? null : scope(found.group(2)));
    }

    Optional<Amount> memory() {
        List<Amount> amounts = reserved(MEMORY);
        return amounts.size() == 1 ? Optional.of(amounts.get(0)) : Optional.empty();
    }

    /** Zero if none is asked for; nothing if the number cannot be told. */
    Optional<Amount> gpus() {
        List<Amount> amounts = reserved(GPUS);
        Optional<Amount> option = option("num")
                .flatMap(text -> NUM.matcher(text).results().findFirst())
                .map(Requirement::amount);
        if (amounts.size() == 1) {
            Amount reserved = amounts.get(0);
            return Optional.of(reserved.scope() == null && option.isPresent() ? option.get() : reserved);
        }
        return option.or(() ->
                amounts.isEmpty() ? Optional.of(new Amount(gpuOptions.isEmpty() ? "0" : "1", null)) : Optional.empty());
    }

    Optional<String> option(String name) {
        return Stream.of(gpuOptions.split(":", -1))
                .map(String::strip)
                .filter(option -> option.startsWith(name + "="))
                .map(option -> option.substring(name.length() + 1))
                .findFirst();
    }

    /** Null if the requirement does not say. */
    @Nullable
    Boolean isExclusive() {
        if (option("mode").filter(mode -> mode.startsWith("exclusive")).isPresent()
                || resources.contains("ngpus_excl")) {
            return !option("j_exclusive").equals(Optional.of("no"))
                    || option("mps").filter(mps -> mps.contains("share")).isEmpty();
        }
        return option("j_exclusive")
                .map(answer -> answer.equalsIgnoreCase("yes") || answer.equalsIgnoreCase("y"))
                .orElse(null);
    }

    @Nullable
    Integer slotsPerHost() {
        return resources.contains("ptile")
                ? PTILE.matcher(resources)
                        .results()
                        .findFirst()
                        .map(found -> Integer.valueOf(found.group(1)))
                        .filter(slots -> slots > 0)
                        .orElse(null)
                : null;
    }

    boolean isOnOneHost() {
        return resources.contains("span") && ONE_HOST.matcher(resources).find();
    }
}
