package org.jobmeter.schemas;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;

/** Makes values in a record absurd. */
public final class Garbling {
    private record Place(SpecificRecord record, Schema.Field field) {}

    private Garbling() {}

    /** Changes one field, at any depth of one of the records, and returns how. */
    public static String garble(List<? extends SpecificRecord> records, Random random) {
        Map<String, List<Place>> places = new TreeMap<>();
        find(records, places);
        List<Place> ofOneField = pick(random, List.copyOf(places.values()));
        Schema.Field field = ofOneField.get(0).field();
        List<Place> chosen = random.nextBoolean() ? ofOneField : List.of(pick(random, ofOneField));
        long seed = random.nextLong();
        chosen.forEach(place -> place.record()
                .put(field.pos(), absurd(place.record().get(field.pos()), field.schema(), new Random(seed))));
        String value = String.valueOf(chosen.get(0).record().get(field.pos()));
        return "%d of %s = %.60s".formatted(chosen.size(), field.name(), value);
    }

    private static void find(Object value, Map<String, List<Place>> places) {
        if (value instanceof List<?> list) {
            list.forEach(item -> find(item, places));
        } else if (value instanceof SpecificRecord record) {
            for (Schema.Field field : record.getSchema().getFields()) {
                places.computeIfAbsent(record.getSchema().getName() + field.name(), unused -> new ArrayList<>())
                        .add(new Place(record, field));
                find(record.get(field.pos()), places);
            }
        }
    }

    private static Object absurd(Object old, Schema schema, Random random) {
        if (schema.isUnion()) {
            return old != null && random.nextInt(4) == 0
                    ? null
                    : absurd(old, schema.getTypes().get(1), random);
        }
        if (schema.getLogicalType() != null) {
            return Instant.ofEpochMilli(
                    pick(random, List.of(0L, 1L, -1L, Long.MAX_VALUE, Long.MIN_VALUE, 1_000_000_000_000L)));
        }
        return switch (schema.getType()) {
            case INT -> pick(random, List.of(0, -1, 1, 7, Integer.MAX_VALUE, Integer.MIN_VALUE));
            case LONG -> pick(random, List.of(0L, -1L, 1L, 1L << 40, 1L << 57, Long.MAX_VALUE, Long.MIN_VALUE));
            case FLOAT ->
                pick(random, List.of(0f, -1f, Float.NaN, Float.POSITIVE_INFINITY, Float.MAX_VALUE, Float.MIN_VALUE));
            case DOUBLE ->
                pick(
                        random,
                        List.of(
                                0d,
                                -1d,
                                1e13,
                                Double.NaN,
                                Double.POSITIVE_INFINITY,
                                Double.MAX_VALUE,
                                Double.MIN_VALUE));
            case BOOLEAN -> !Boolean.TRUE.equals(old);
            case STRING ->
                pick(
                        random,
                        List.of(
                                "",
                                ".",
                                "a\0b",
                                "a/b",
                                "\uD800",
                                "\u00e9".repeat(250),
                                new BigInteger(40_000, random).toString(36),
                                "x".repeat(100_000)));
            case ENUM -> pick(random, List.of(Wire.model().getClass(schema).getEnumConstants()));
            case ARRAY ->
                random.nextBoolean()
                        ? List.of()
                        : Collections.nCopies(2, (List<?>) requireNonNullElse(old, List.of())).stream()
                                .flatMap(List::stream)
                                .toList();
            default -> old;
        };
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
