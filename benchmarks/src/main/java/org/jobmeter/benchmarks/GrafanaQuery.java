package org.jobmeter.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.Json;

/**
 * A statement in the folder grafana, and what Grafana makes of it before it reaches PostgreSQL.
 *
 * @param kind a panel's type, or variable, annotation or alert
 * @param range the dashboard's default
 * @param owner the panel, variable, annotation or rule
 */
public record GrafanaQuery(String name, String kind, String sql, Duration range, JsonNode owner) {
    private static final Path FOLDER = Path.of(System.getProperty("checkout"), "grafana");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+):sqlstring}");

    /** As in Grafana's macro engine, the arguments end at the first closing bracket. */
    private static final Pattern MACRO = Pattern.compile("\\$(\\w+)\\(([^)]*)\\)");

    /** Those of each dashboard, its variables first. */
    public static List<GrafanaQuery> all() throws IOException {
        List<GrafanaQuery> queries = new ArrayList<>();
        for (JsonNode dashboard : dashboards()) {
            Duration range = duration(dashboard.at("/time/from").asText().substring("now-".length()));
            String title = dashboard.get("title").asText() + ": ";
            for (JsonNode variable : dashboard.at("/templating/list")) {
                if (variable.get("type").asText().equals("query")) {
                    queries.add(new GrafanaQuery(
                            title + variable.get("name").asText(),
                            "variable",
                            variable.get("query").asText(),
                            range,
                            variable));
                }
            }
            dashboard
                    .at("/annotations/list")
                    .forEach(note -> queries.add(new GrafanaQuery(
                            title + note.get("name").asText(),
                            "annotation",
                            note.at("/target/rawSql").asText(),
                            range,
                            note)));
            dashboard
                    .get("panels")
                    .forEach(panel -> queries.add(new GrafanaQuery(
                            title + panel.get("title").asText(),
                            panel.get("type").asText(),
                            panel.at("/targets/0/rawSql").asText(),
                            range,
                            panel)));
        }
        read(FOLDER.resolve("provisioning/alerting/jobmeter.json"))
                .at("/groups/0/rules")
                .forEach(rule -> queries.add(new GrafanaQuery(
                        "Alert: " + rule.get("title").asText(),
                        "alert",
                        rule.at("/data/0/model/rawSql").asText(),
                        Duration.ofMinutes(10),
                        rule)));
        return queries;
    }

    public static List<JsonNode> dashboards() throws IOException {
        List<JsonNode> dashboards = new ArrayList<>();
        try (Stream<Path> files = Files.list(FOLDER.resolve("dashboards"))) {
            for (Path file : files.sorted().toList()) {
                dashboards.add(read(file));
            }
        }
        return dashboards;
    }

    private static JsonNode read(Path file) throws IOException {
        return Json.read(Files.readString(file), JsonNode.class);
    }

    private static Duration duration(String text) {
        return Duration.parse((text.endsWith("d") ? "P" : "PT") + text);
    }

    /** The browser fills in the variables, and then the server the macros. A variable that is not given is an empty box. */
    public String expand(Map<String, List<String>> variables, Instant now) {
        long seconds = Math.max(
                duration(owner.path("interval").asText("1s")).toSeconds(),
                range.toSeconds() / owner.path("maxDataPoints").asInt(1000));
        String filled = VARIABLE.matcher(sql.replace("$__interval", seconds + "s"))
                .replaceAll(variable ->
                        Matcher.quoteReplacement(variables.getOrDefault(variable.group(1), List.of("")).stream()
                                .map(value -> "'" + value.replace("'", "''").replace("\"", "\\\"") + "'")
                                .collect(Collectors.joining(","))));
        return MACRO.matcher(filled)
                .replaceAll(macro -> Matcher.quoteReplacement(
                        macro(macro.group(1), macro.group(2).split(" *, *", -1), now)));
    }

    private String macro(String macro, String[] arguments, Instant now) {
        return switch (macro) {
            case "__timeFrom" -> "'" + now.minus(range) + "'";
            case "__timeTo" -> "'" + now + "'";
            case "__timeFilter" -> arguments[0] + " BETWEEN '" + now.minus(range) + "' AND '" + now + "'";
            case "__timeGroup" ->
                "floor(extract(epoch from %s)/%2$s)*%2$s"
                        .formatted(arguments[0], duration(arguments[1]).toSeconds());
            case "__timeGroupAlias" -> macro("__timeGroup", arguments, now) + " AS \"time\"";
            default -> throw new IllegalArgumentException("Grafana has no macro " + macro);
        };
    }

    @Override
    public String toString() {
        return name;
    }
}
