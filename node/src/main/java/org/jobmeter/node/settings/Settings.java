package org.jobmeter.node.settings;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jobmeter.collector.Node;
import org.jobmeter.schemas.Failure;
import org.jobmeter.schemas.Kafka;
import org.jobmeter.schemas.TextFiles;
import org.jspecify.annotations.Nullable;

/** The settings in force. A flag overrules a variable, and a variable the file. An unknown key is an error. */
public final class Settings {
    /** What a cluster's or a host's name may be. */
    public static final String NAME = "[\\w.@:-]{1,200}";

    static final String PREFIX = "JOBMETER_";

    private static final String CONFIG_VARIABLE = PREFIX + "CONFIG";
    private static final String KAFKA = "kafka.";
    private static final Pattern SECRET = Pattern.compile("(?i)(password|secret|jaas\\.config|keystore\\.key)=");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,6}) ?(ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> environment;

    public Settings(Map<String, String> flags, Map<String, String> environment, @Nullable Path file) {
        this.environment = environment;
        environment.forEach((name, value) -> {
            if (name.startsWith(PREFIX) && !name.equals(CONFIG_VARIABLE)) {
                put(keyOf(name), value, "the environment");
            }
        });
        flags.forEach((key, value) -> {
            if (SECRET.matcher(key + "=" + value).find()) {
                throw new WrongUsage("other users can see a process's flags, so " + key
                        + " must come from the settings file or from a variable");
            }
            put(key, value, "the flags");
        });
        Map<String, String> overruling = Map.copyOf(values);
        Optional.ofNullable(file)
                .or(() -> variable(CONFIG_VARIABLE).map(Path::of))
                .or(() -> Stream.of(home(), Path.of("/etc/jobmeter"))
                        .map(directory -> directory.resolve("jobmeter.properties"))
                        .filter(Files::exists)
                        .findFirst())
                .ifPresent(this::load);
        values.putAll(overruling);
    }

    private static String keyOf(String variable) {
        return Stream.of(Setting.values())
                .filter(setting -> setting.variable().equals(variable))
                .map(Setting::key)
                .findFirst()
                .orElseGet(() -> variable.startsWith(PREFIX + "KAFKA_")
                        ? variable.substring(PREFIX.length())
                                .toLowerCase(Locale.ROOT)
                                .replace('_', '.')
                        : variable);
    }

    private void load(Path file) {
        try {
            TextFiles.properties(file).forEach((key, value) -> put(key, value, file.toString()));
        } catch (IOException e) {
            throw new WrongUsage("cannot read the settings in " + file + ": " + Failure.describe(e));
        }
    }

    /** An empty value leaves the setting unset. */
    private void put(String key, String value, String origin) {
        if (!key.startsWith(KAFKA)
                && Stream.of(Setting.values())
                        .noneMatch(setting -> setting.key().equals(key))) {
            throw new WrongUsage("unknown setting " + key + " in " + origin + "; docs/settings.md lists them all");
        }
        if (!value.isBlank()) {
            values.put(key, value.strip());
        }
    }

    private Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    public boolean has(Setting setting) {
        return values.containsKey(setting.key());
    }

    public @Nullable String optional(Setting setting) {
        return values.getOrDefault(setting.key(), setting.fallback());
    }

    public String text(Setting setting) {
        String value = optional(setting);
        if (value == null) {
            throw new WrongUsage("this command needs the setting %s: put it in jobmeter.properties, or set %s"
                    .formatted(setting.key(), setting.variable()));
        }
        return value;
    }

    /** The parser says that a value is wrong by throwing or by returning null. */
    public <T> T parsed(Setting setting, String expected, Function<String, @Nullable T> parser) {
        String text = text(setting);
        try {
            return Optional.ofNullable(parser.apply(text)).orElseThrow(IllegalArgumentException::new);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new WrongUsage(setting.key() + " is '" + text + "', but must be " + expected);
        }
    }

    public Duration duration(Setting setting) {
        return parsed(setting, "a time above zero with its unit, such as 500ms, 10s, 5m, 2h or 7d", text -> {
            Matcher parts = DURATION.matcher(text);
            return parts.matches() && Long.parseLong(parts.group(1)) > 0
                    ? Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2))))
                    : null;
        });
    }

    /** From {@code 25%}. A bare number could be a fraction as well. */
    public double fraction(Setting setting) {
        return parsed(
                setting,
                "a percentage with its sign, such as 25%",
                text -> text.matches("(100|\\d{1,2}(\\.\\d+)?) ?%")
                        ? Double.parseDouble(text.replace("%", "")) / 100
                        : null);
    }

    public int count(Setting setting) {
        return parsed(
                setting,
                "a whole number above zero",
                text -> Integer.parseInt(text) > 0 ? Integer.valueOf(text) : null);
    }

    public <E extends Enum<E>> E choice(Setting setting, Class<E> type) {
        String choices = Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
        return parsed(setting, "one of " + choices, text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)));
    }

    /** From {@code a=1,b=2}. */
    public <T> Map<String, T> pairs(Setting setting, Function<String, T> value) {
        return parsed(setting, "a list of NAME=VALUE, with commas between", text -> {
            Map<String, T> pairs = new HashMap<>();
            for (String pair : text.isEmpty() ? new String[0] : text.split(",", -1)) {
                String[] sides = pair.split("=", -1);
                if (sides.length != 2 || sides[0].isBlank() || sides[1].isBlank()) {
                    return null;
                }
                pairs.put(sides[0].strip(), value.apply(sides[1].strip()));
            }
            return pairs;
        });
    }

    /** A cluster's or a host's name, which is part of keys and run ids. */
    public String name(Setting setting) {
        return parsed(setting, "letters, digits and . _ - @ :", text -> text.matches(NAME) ? text : null);
    }

    /** The cluster that a command which reads is to keep to; null for all. */
    public @Nullable String chosenCluster() {
        return has(Setting.CLUSTER) ? name(Setting.CLUSTER) : null;
    }

    public String host() {
        try {
            return has(Setting.HOST)
                    ? name(Setting.HOST)
                    : Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            throw Failure.of("cannot read this machine's name", e);
        }
    }

    public ZoneId zone() {
        return has(Setting.TIMEZONE)
                ? parsed(Setting.TIMEZONE, "a time zone such as UTC or Europe/Oslo", ZoneId::of)
                : ZoneId.systemDefault();
    }

    public Path home() {
        if (has(Setting.HOME)) {
            return Path.of(text(Setting.HOME)).toAbsolutePath();
        }
        return Path.of(
                variable("XDG_DATA_HOME")
                        .orElse(variable("HOME").orElse(System.getProperty("user.home")) + "/.local/share"),
                "jobmeter");
    }

    /** The site's Kafka, if it has named one. */
    public Optional<Kafka> kafka() {
        Map<String, String> properties = new HashMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(KAFKA)) {
                properties.put(key.substring(KAFKA.length()), value);
            }
        });
        return properties.containsKey("bootstrap.servers") ? Optional.of(new Kafka(properties)) : Optional.empty();
    }

    public Kafka requiredKafka() {
        return kafka().orElseThrow(() -> new WrongUsage("this command needs the setting kafka.bootstrap.servers: put it"
                + " in jobmeter.properties, set JOBMETER_KAFKA_BOOTSTRAP_SERVERS, or use `jobmeter standalone`"));
    }

    /** Where lsf.conf is, if that has been said. */
    public Optional<Path> lsfDirectory() {
        return Optional.ofNullable(optional(Setting.LSF_ENVDIR))
                .or(() -> variable("LSF_ENVDIR"))
                .map(Path::of);
    }

    public Node node() {
        return new Node(
                name(Setting.CLUSTER),
                host(),
                optional(Setting.RACK),
                duration(Setting.COLLECT_INTERVAL),
                duration(Setting.COLLECT_SEND_INTERVAL));
    }
}
