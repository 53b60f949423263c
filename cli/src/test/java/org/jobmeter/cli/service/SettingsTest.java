package org.jobmeter.cli.service;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jobmeter.collector.Node;
import org.jobmeter.node.settings.Setting;
import org.jobmeter.node.settings.Settings;
import org.jobmeter.node.settings.WrongUsage;
import org.jobmeter.schemas.Prerequisites;
import org.jobmeter.streams.Rules;
import org.jobmeter.streams.host.GpuRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    Path home;

    private Settings settings(Map<String, String> flags, Map<String, String> variables) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("JOBMETER_HOME", home.toString());
        return new Settings(flags, environment, null);
    }

    @Test
    void theDefaults() {
        Settings settings = settings(Map.of(), Map.of());
        Rules rules = new Site(settings).rules(false);

        assertThat(settings.node())
                .extracting(Node::cluster, Node::interval)
                .containsExactly("default", Duration.ofSeconds(10));
        assertThat(rules)
                .extracting(Rules::grace, Rules::lateLimit, Rules::hostAliases)
                .containsExactly(Duration.ofSeconds(60), Duration.ofDays(7), Map.of());
        assertThat(rules.gpus().numbering()).isEqualTo(GpuRules.Numbering.MINOR);
        assertThat(rules.gpus().idleWatts()).containsEntry("H100", 70.0);
        assertThat(settings.duration(Setting.STORE_SAMPLE_RETENTION)).isEqualTo(Duration.ofDays(30));
        assertThat(settings.kafka()).isEmpty();
        assertThat(new Settings(Map.of(), Map.of("HOME", home.toString()), null).home())
                .isEqualTo(home.resolve(".local/share/jobmeter"));
    }

    @ParameterizedTest
    @EnumSource(Setting.class)
    void everySettingIsDocumentedWithItsDefault(Setting setting) throws IOException {
        String fallback = requireNonNullElse(setting.fallback(), "");

        assertThat(Files.readString(Prerequisites.CHECKOUT.resolve("docs/settings.md")))
                .contains("| `" + setting.key() + "` | " + (fallback.isEmpty() ? "" : "`" + fallback + "` |"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aFlagOverrulesAVariableAndAVariableTheFile(String encoding) throws IOException {
        Files.write(
                home.resolve("jobmeter.properties"),
                "\uFEFFrack = Ærø 4 \r\ncluster=file\r\nhost=file\r\nkafka.client.rack=a\r\n".getBytes(encoding));

        Settings settings = settings(
                Map.of("cluster", "flag"),
                Map.of(
                        "JOBMETER_CLUSTER",
                        "variable",
                        "JOBMETER_HOST",
                        "variable",
                        "JOBMETER_KAFKA_BOOTSTRAP_SERVERS",
                        "k:9092"));

        assertThat(settings.node())
                .extracting(Node::cluster, Node::host, Node::rack)
                .containsExactly("flag", "variable", "Ærø 4");
        assertThat(settings.requiredKafka().configuration(Map.of()))
                .containsEntry("bootstrap.servers", "k:9092")
                .containsEntry("client.rack", "a");
    }

    @ParameterizedTest
    @CsvSource({
        "account.grace, 60",
        "account.grace, 0s",
        "account.gpu-ids, pci",
        "account.idle-watts, H100",
        "account.idle-watts, H100=-1",
        "cluster, a/b",
        "timezone, Mars"
    })
    void aWrongValueIsNamed(String key, String value) {
        Settings settings = settings(Map.of(key, value), Map.of());

        assertThatThrownBy(() -> assertThat(List.of(new Site(settings).rules(false), settings.node(), settings.zone()))
                        .isEmpty())
                .isInstanceOf(WrongUsage.class)
                .hasMessageStartingWith(key + " is '" + value + "', but must be");
    }

    @Test
    void anUnknownKeyIsAnError() {
        assertThatThrownBy(() -> settings(Map.of(), Map.of("JOBMETER_CLUSTR", "a")))
                .hasMessageContaining("unknown setting JOBMETER_CLUSTR in the environment");
    }

    @Test
    void aDatabaseIsNamedWithoutItsPassword() {
        assertThat(new Site(settings(
                                Map.of(),
                                Map.of("JOBMETER_DATABASE_URL", "jdbc:postgresql://db:5433/jobs?password=secret")))
                        .database())
                .hasToString("the database jobs at db:5433");
    }
}
