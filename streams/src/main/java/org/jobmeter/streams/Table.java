package org.jobmeter.streams;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jobmeter.schemas.Wire;
import org.jobmeter.schemas.state.State;
import org.jspecify.annotations.Nullable;

/** The records of one type in a stage's store, ordered by key. A letter in front of the key tells the tables apart. */
final class Table<T extends SpecificRecord> {
    /** Everything that is stored or passed between the stages. */
    static final Wire WIRE = Wire.published()
            .with(State.getClassSchema().getFields().get(0).schema().getTypes().toArray(Schema[]::new));

    private final KeyValueStore<String, byte[]> store;
    private final String letter;
    private final Class<T> type;

    Table(KeyValueStore<String, byte[]> store, String letter, Class<T> type) {
        this.store = store;
        this.letter = letter;
        this.type = type;
    }

    /** Joins parts with a character that sorts before any in a name. A time sorts as its number does. */
    static String key(Object... parts) {
        StringJoiner key = new StringJoiner("\0");
        for (Object part : parts) {
            key.add(part instanceof Long ms ? HexFormat.of().toHexDigits(ms) : part.toString());
        }
        return key.toString();
    }

    static String firstPart(String key) {
        return key.substring(0, key.indexOf('\0'));
    }

    @Nullable
    T get(String key) {
        byte[] value = store.get(letter + key);
        return value == null ? null : WIRE.decode(value, type);
    }

    void put(String key, T value) {
        store.put(letter + key, WIRE.encode(value));
    }

    void delete(String key) {
        store.put(letter + key, null);
    }

    /** Visits the entries under a prefix, in order, until the visitor answers false. It must not change the store. */
    void visit(String prefix, String from, BiPredicate<String, Supplier<T>> visitor) {
        // No key has the highest code point right after a prefix.
        String beyond = letter + prefix + Character.toString(Character.MAX_CODE_POINT);
        try (KeyValueIterator<String, byte[]> entries = store.range(letter + from, beyond)) {
            while (entries.hasNext()) {
                KeyValue<String, byte[]> entry = entries.next();
                if (!visitor.test(entry.key.substring(letter.length()), () -> WIRE.decode(entry.value, type))) {
                    return;
                }
            }
        }
    }

    /** The keys of the entries under a prefix that pass a test. Values are decoded only if the test asks. */
    List<String> keys(String prefix, BiPredicate<String, Supplier<T>> test) {
        List<String> keys = new ArrayList<>();
        visit(prefix, prefix, (key, value) -> !test.test(key, value) || keys.add(key));
        return keys;
    }

    List<T> values(String prefix) {
        List<T> values = new ArrayList<>();
        visit(prefix, prefix, (key, value) -> values.add(value.get()));
        return values;
    }
}
