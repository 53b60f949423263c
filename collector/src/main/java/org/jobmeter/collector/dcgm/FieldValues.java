package org.jobmeter.collector.dcgm;

import com.sun.jna.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** An array of dcgmFieldValue_v2. Each entry names its entity and field, since their order is not promised. */
final class FieldValues {
    private static final int VERSION = 0x02001020;
    private static final int BYTES = 4128;
    private static final int KIND_OFFSET = 4;
    private static final int ID_OFFSET = 8;
    private static final int FIELD_OFFSET = 12;
    private static final int TYPE_OFFSET = 14;
    private static final int STATUS_OFFSET = 16;
    private static final int TIME_OFFSET = 24;
    private static final int VALUE_OFFSET = 32;

    /** From these on, a value is a marker for none: not found, not supported, not permitted. */
    private static final long BLANK_INT32 = 0x7ffffff0L;

    private static final long BLANK_INT64 = 0x7ffffffffffffff0L;
    private static final double BLANK_DOUBLE = 140_737_488_355_328.0;
    private static final int MARKERS = 4;

    /** A GPU or a GPU instance, by DCGM's own number. */
    record Entity(int kind, int id) {}

    /** A value that is there: a number, or else a text. */
    record Value(Entity entity, int field, long atMs, double number, String text) {}

    private final int[] entities;
    private final short[] fields;
    private final Memory memory;

    FieldValues(Collection<Entity> entities, short... fields) {
        this.entities = entities.stream()
                .flatMapToInt(entity -> IntStream.of(entity.kind(), entity.id()))
                .toArray();
        this.fields = fields.clone();
        memory = new Memory(Math.max(1, (long) entities.size() * fields.length * BYTES));
    }

    /** Throws a {@link Failure} if the call itself fails. */
    List<Value> fetch(DcgmLibrary dcgm, long handle, int flags) {
        int count = entities.length / 2 * fields.length;
        List<Value> values = new ArrayList<>();
        if (count == 0) {
            return values;
        }
        memory.clear();
        ByteBuffer bytes = memory.getByteBuffer(0, memory.size()).order(ByteOrder.nativeOrder());
        IntStream.range(0, count).forEach(i -> bytes.putInt(i * BYTES, VERSION));
        Engine.check(
                "give values",
                dcgm.dcgmEntitiesGetLatestValues(
                        handle, entities, entities.length / 2, fields, fields.length, flags, memory));
        for (int at = 0; at < count * BYTES; at += BYTES) {
            int type = bytes.getShort(at + TYPE_OFFSET);
            double number = number(type, bytes, at + VALUE_OFFSET);
            String text = type == 's' ? memory.getString(at + VALUE_OFFSET) : "";
            if (bytes.getInt(at + STATUS_OFFSET) == DcgmLibrary.OK
                    && (type == 's' ? !text.startsWith("<<<") : !Double.isNaN(number))) {
                values.add(new Value(
                        new Entity(bytes.getInt(at + KIND_OFFSET), bytes.getInt(at + ID_OFFSET)),
                        bytes.getShort(at + FIELD_OFFSET),
                        bytes.getLong(at + TIME_OFFSET) / 1000,
                        number,
                        text));
            }
        }
        return values;
    }

    /** Traffic passes the 32-bit markers at 2 GB a second, so of those only the exact values are refused. */
    private static double number(int type, ByteBuffer bytes, int at) {
        if (type == 'd') {
            return bytes.getDouble(at) < BLANK_DOUBLE ? bytes.getDouble(at) : Double.NaN;
        }
        long whole = bytes.getLong(at);
        boolean blank = whole >= BLANK_INT64 || (whole >= BLANK_INT32 && whole < BLANK_INT32 + MARKERS);
        return type == 'i' && !blank ? (double) whole : Double.NaN;
    }
}
