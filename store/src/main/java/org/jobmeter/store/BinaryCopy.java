package org.jobmeter.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Rows in the binary format of PostgreSQL's COPY, as far as samples and reports need it. */
final class BinaryCopy {
    private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xFF, '\r', '\n', 0};
    /** PostgreSQL counts from the year 2000. */
    private static final long EPOCH_MS = 946_684_800_000L;

    private static final int NULL = -1;

    /** The types of array elements, with their oids. */
    enum Type {
        BOOLEAN(16),
        BIGINT(20),
        INTEGER(23),
        TEXT(25),
        REAL(700);

        private final int oid;

        Type(int oid) {
            this.oid = oid;
        }
    }

    private ByteBuffer bytes =
            ByteBuffer.allocate(1 << 16).put(SIGNATURE).putInt(0).putInt(0);

    void row(int fields) {
        room(Short.BYTES).putShort((short) fields);
    }

    void text(String text) {
        byte[] encoded = Batch.withoutNul(text).getBytes(UTF_8);
        room(Integer.BYTES + encoded.length).putInt(encoded.length).put(encoded);
    }

    void time(long epochMs) {
        room(12).putInt(Long.BYTES).putLong((epochMs - EPOCH_MS) * 1000);
    }

    /** An array with an element for each item. One with nothing but nulls can be null itself, and take no room. */
    <T> void array(Type type, List<T> items, Function<T, @Nullable Object> element, boolean mayBeNull) {
        int start = room(24).position();
        bytes.putInt(0)
                .putInt(1)
                .putInt(0)
                .putInt(type.oid)
                .putInt(items.size())
                .putInt(1);
        boolean known = !mayBeNull;
        for (T item : items) {
            Object value = element.apply(item);
            if (value == null) {
                room(Integer.BYTES).putInt(NULL).putInt(start + 8, 1); // The flag for "has nulls".
            } else {
                put(type, value);
                known = true;
            }
        }
        if (known) {
            bytes.putInt(start, bytes.position() - start - Integer.BYTES);
        } else {
            bytes.position(start).putInt(NULL);
        }
    }

    /** A field of a record, in the type that its column has. */
    void value(@Nullable Object value) {
        if (value == null) {
            room(Integer.BYTES).putInt(NULL);
        } else if (value instanceof Double number) {
            room(12).putInt(Double.BYTES).putDouble(number);
        } else if (value instanceof Instant at) {
            time(at.toEpochMilli());
        } else if (value instanceof String || value instanceof Enum) {
            text(value.toString());
        } else if (value instanceof Number || value instanceof Boolean) {
            put(value instanceof Long ? Type.BIGINT : value instanceof Integer ? Type.INTEGER : Type.BOOLEAN, value);
        } else { // jsonb is its text behind a version number.
            text("\1" + (List.of().equals(value) ? "[]" : Batch.json(value)));
        }
    }

    private void put(Type type, Object value) {
        switch (type) {
            case BOOLEAN -> room(5).putInt(1).put((byte) ((Boolean) value ? 1 : 0));
            case BIGINT -> room(12).putInt(Long.BYTES).putLong((Long) value);
            case INTEGER -> room(8).putInt(Integer.BYTES).putInt((Integer) value);
            case REAL -> room(8).putInt(Float.BYTES).putFloat((Float) value);
            case TEXT -> text((String) value);
        }
    }

    private ByteBuffer room(int needed) {
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity() + needed).put(bytes.flip());
        }
        return bytes;
    }

    void send(Connection connection, String table, List<String> columns) throws SQLException {
        room(Short.BYTES).putShort((short) NULL);
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + table + " (" + String.join(", ", columns) + ") FROM STDIN (FORMAT binary)");
        copy.writeToCopy(bytes.array(), 0, bytes.position());
        copy.endCopy();
    }
}
