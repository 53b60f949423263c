package org.jobmeter.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WireTest {
    private static final BridgeProgress PROGRESS =
            new BridgeProgress("c", Instant.parse("2026-03-02T08:00:00.250Z"), null);

    static Stream<Schema> named(Schema schema) {
        return switch (schema.getType()) {
            case RECORD ->
                Stream.concat(Stream.of(schema), schema.getFields().stream().flatMap(field -> named(field.schema())));
            case UNION -> schema.getTypes().stream().flatMap(WireTest::named);
            case ARRAY -> named(schema.getElementType());
            case ENUM -> Stream.of(schema);
            default -> Stream.empty();
        };
    }

    @Test
    void everyPublicFieldIsDocumentedAndEveryEnumHasADefault() {
        assertThat(Wire.published().schemas().stream().flatMap(WireTest::named))
                .isNotEmpty()
                .allSatisfy(schema -> {
                    if (schema.getType() == Schema.Type.ENUM) {
                        assertThat(schema.getEnumDefault()).as(schema.getName()).isEqualTo("UNKNOWN");
                    } else {
                        assertThat(schema.getFields())
                                .allSatisfy(field ->
                                        assertThat(field.doc()).as(field.name()).isNotBlank());
                    }
                });
    }

    @Test
    void aRecordComesBackFromAvroAndFromJson() {
        assertThat(Wire.published().decode(Wire.published().encode(PROGRESS))).isEqualTo(PROGRESS);
        assertThat(Json.write(PROGRESS))
                .isEqualTo("{\"cluster\":\"c\",\"through\":\"2026-03-02T08:00:00.250Z\",\"census\":null}");
        assertThat(Json.read(Json.write(PROGRESS), BridgeProgress.class)).isEqualTo(PROGRESS);
    }

    @Test
    void theEncodingIsAvrosOwn() throws IOException {
        assertThat(ByteBuffer.wrap(Wire.published().encode(PROGRESS))).isEqualTo(PROGRESS.toByteBuffer());
    }

    @Test
    void aDamagedRecordIsRefusedWithItsReason() {
        byte[] whole = Wire.published().encode(PROGRESS);

        assertThatThrownBy(() -> Wire.published().decode(Arrays.copyOf(whole, 13)))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("damaged record");
        assertThatThrownBy(() -> Wire.published().decode(whole, NodeSample.class))
                .hasMessage("a BridgeProgress in place of a NodeSample");
    }

    @Test
    void aRecordingThatWasCutIsReadUpToTheCut(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("recording");
        try (Recording recording = Recording.create(file)) {
            IntStream.range(0, 3).forEach(batch -> recording.publish(List.of(PROGRESS)));
        }
        byte[] whole = Files.readAllBytes(file);

        for (int missing = 1; missing < 25; missing++) {
            Files.write(file, Arrays.copyOf(whole, whole.length - missing));
            List<SpecificRecord> records = new ArrayList<>();
            Recording.read(file, records::add);
            assertThat(records).containsExactly(PROGRESS, PROGRESS);
        }
    }

    @Test
    void aLongCensusComesInPartsThatMissOnlyWhatIsGone() {
        List<String> live =
                IntStream.range(0, 100_000).mapToObj(n -> "c/7_" + n + "/1/-").toList();
        List<Census> parts = Censuses.of(live);
        Predicate<String> missing =
                parts.stream().map(Censuses::missingFrom).reduce(Predicate::or).orElseThrow();

        assertThat(parts).hasSizeGreaterThan(1);
        assertThat(live).noneMatch(missing);
        assertThat(missing).accepts("c/8/1/2");
    }

    @ParameterizedTest
    @CsvSource({"GPU01.Example.org, gpu01", "n1@other.site, n1", "10.0.0.12, 10.0.0.12", "n1-ib, n1-ib"})
    void hostNamesLoseTheirDomainButAddressesStayWhole(String name, String expected) {
        assertThat(HostName.shortName(name)).isEqualTo(expected);
    }
}
