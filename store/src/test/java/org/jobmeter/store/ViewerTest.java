package org.jobmeter.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ViewerTest extends DatabaseTestBase {
    @Test
    void aUserSeesOnlyTheirOwnJobsThroughEveryViewAndAReaderSeesAll() throws SQLException {
        String user = "user_" + UUID.randomUUID().toString().substring(0, 8);
        writeJob("1", user);
        writeJob("2", "somebody");
        write(batch -> Map.of("3", user, "4", "somebody")
                .forEach((id, owner) -> batch.addLive(id, report(id, owner, 0, 1.0))));
        write(sample(T0, "1", "2"));
        try (Outbox outbox = new Outbox(test.database(), T0)) {
            List.of(user, "somebody")
                    .forEach(owner -> outbox.post(new Outbox.Letter(owner, owner, "", "", ByteBuffer.allocate(1))));
            outbox.commit();
        }
        test.execute("CREATE ROLE " + user);
        String become = "SET ROLE " + user;
        List<String> owned = test.rows(
                "SELECT table_name FROM information_schema.columns WHERE table_schema = 'jobmeter' AND column_name = 'user'");
        List<String> others = new ArrayList<>(test.rows("SELECT viewname FROM pg_views WHERE schemaname = 'jobmeter'"));
        others.removeAll(owned);

        assertThat(owned).hasSize(18).allSatisfy(view -> assertThat(
                        test.rows(become, "SELECT DISTINCT \"user\" FROM jobmeter." + view))
                .containsExactly(user));
        assertThat(others)
                .containsExactlyInAnyOrder(
                        "gpus",
                        "gpu_incidents",
                        "gpu_availability",
                        "collectors",
                        "bridges",
                        "gpu_periods",
                        "gpu_totals",
                        "gpu_power",
                        "clusters",
                        "consumers",
                        "gpu_samples",
                        "mig_samples",
                        "dead_letters");
        assertThat(List.of("gpu_periods", "gpu_totals", "gpu_samples", "mig_samples"))
                .allSatisfy(view ->
                        assertThat(test.rows(become, "TABLE jobmeter." + view)).isEmpty());
        assertThatThrownBy(() -> test.rows(become, "TABLE jobmeter_data.runs"))
                .hasMessageContaining("permission denied");

        test.execute("GRANT USAGE ON SCHEMA jobmeter_data TO " + user);
        assertThat(owned)
                .allSatisfy(view -> assertThat(test.rows(become, "SELECT DISTINCT \"user\" FROM jobmeter." + view))
                        .contains(user, "somebody"));
        assertThatThrownBy(() -> test.rows(become, "DELETE FROM jobmeter.job_reports"))
                .hasMessageContaining("permission denied");
    }
}
