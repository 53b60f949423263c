package org.jobmeter.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.jobmeter.schemas.state.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Topics, state and spools hold records of every version in the folder versions, which only grows. With -Dupdate this
 * test adds the present ones to it, and writes the field reference anew.
 */
class SchemaHistoryTest {
    private static final Path VERSIONS =
            Prerequisites.CHECKOUT.resolve("schemas/src/main/resources/org/jobmeter/schemas/versions");
    private static final List<Schema> PUBLISHED = Wire.published().schemas();

    private static List<Schema> present() {
        return Stream.concat(PUBLISHED.stream(), State.getClassSchema().getFields().get(0).schema().getTypes().stream())
                .toList();
    }

    private static void assertFileIs(Path file, String text) throws IOException {
        if (Boolean.getBoolean("update")) {
            Files.writeString(file, text);
        }
        assertThat(file)
                .as("docs/testing.md tells how to bring it up to date")
                .exists()
                .content(UTF_8)
                .isEqualTo(text);
    }

    private static boolean reads(Schema reader, Schema writer) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
                        .getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("present")
    void eachSchemaIsKeptAndIsFullyCompatibleWithEveryEarlierVersion(Schema schema) throws IOException {
        assertFileIs(VERSIONS.resolve(HexFormat.of().toHexDigits(Wire.fingerprint(schema)) + ".avsc"), schema + "\n");

        for (File file : VERSIONS.toFile().listFiles()) {
            Schema earlier = new Schema.Parser().parse(file);
            assertThat(present()).extracting(Schema::getFullName).contains(earlier.getFullName());
            if (earlier.getFullName().equals(schema.getFullName())) {
                assertThat(reads(schema, earlier) && reads(earlier, schema))
                        .as(schema.getName() + " against " + file.getName())
                        .isTrue();
            }
        }
    }

    @Test
    void aFieldWithNoDefaultWouldFailThatCheck() {
        Schema present = BridgeProgress.getClassSchema();
        Schema changed = new Schema.Parser()
                .parse(present.toString().replaceFirst("\"fields\":\\[", "$0{\"name\":\"more\",\"type\":\"int\"},"));

        assertThat(reads(changed, present)).isFalse();
    }

    @Test
    void theFieldReferenceIsThatOfTheSchemas() throws IOException {
        StringBuilder page = new StringBuilder(
                "# Fields\n\nThe records on the [topics](topics.md), as generated from their schemas. Null is unknown. The names are the same in JSON\nand in SQL.\n");
        PUBLISHED.stream().flatMap(WireTest::named).distinct().forEach(type -> {
            page.append("\n## ")
                    .append(type.getName())
                    .append("\n\n")
                    .append(type.getDoc())
                    .append("\n\n");
            if (type.getType() == Schema.Type.ENUM) {
                page.append("`")
                        .append(String.join("`, `", type.getEnumSymbols()))
                        .append("`\n");
            } else {
                page.append("| Field | Type | Meaning |\n|---|---|---|\n");
                type.getFields()
                        .forEach(field -> page.append(
                                "| `%s` | %s | %s |\n".formatted(field.name(), name(field.schema()), field.doc())));
            }
        });

        assertFileIs(Prerequisites.CHECKOUT.resolve("docs/fields.md"), page.toString());
    }

    private static String name(Schema type) {
        return switch (type.getType()) {
            case UNION -> name(type.getTypes().get(1)) + " or null";
            case ARRAY -> "list of " + name(type.getElementType());
            case MAP -> "map of " + name(type.getValueType());
            case RECORD, ENUM -> "[" + type.getName() + "](#" + type.getName().toLowerCase(Locale.ROOT) + ")";
            default ->
                type.getLogicalType() == null
                        ? type.getName()
                        : type.getLogicalType().getName();
        };
    }
}
