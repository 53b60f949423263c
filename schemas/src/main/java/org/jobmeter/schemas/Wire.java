package org.jobmeter.schemas;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Avro single-object encoding for a set of record types, which the fingerprint in each message tells apart. */
public final class Wire {
    private static final int HEADER_BYTES = 10;
    private static final byte[] MAGIC = {(byte) 0xC3, 1};

    private record Writer(long fingerprint, SpecificDatumWriter<SpecificRecord> fields) {}

    /** A thread's buffers, which would otherwise be several times each record's size in garbage. */
    private record Scratch(ByteArrayOutputStream bytes, BinaryEncoder encoder) {}

    private static final ThreadLocal<Scratch> SCRATCH = ThreadLocal.withInitial(() -> {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        return new Scratch(bytes, EncoderFactory.get().binaryEncoder(bytes, null));
    });

    /** Samples alone, which spares a collector the memory of the other schemas. */
    public static final Wire SAMPLES = new Wire(List.of(NodeSample.getClassSchema()));

    private static final class Everything {
        static final Wire WIRE = SAMPLES.with(
                JobEvent.getClassSchema(),
                BridgeProgress.getClassSchema(),
                JobReport.getClassSchema(),
                LedgerPeriod.getClassSchema(),
                DeadLetter.getClassSchema());
    }

    private final List<Schema> schemas;
    // Avro's own message encoder and decoder go through streams, a byte at a time.
    private final Map<String, Writer> writers = new HashMap<>();
    private final Map<Long, SpecificDatumReader<SpecificRecord>> readers = new ConcurrentHashMap<>();

    private Wire(List<Schema> schemas) {
        this.schemas = List.copyOf(schemas);
        SpecificData model = model();
        for (Schema schema : schemas) {
            writers.put(
                    schema.getFullName(), new Writer(fingerprint(schema), new SpecificDatumWriter<>(schema, model)));
            readers.put(fingerprint(schema), new SpecificDatumReader<>(schema, schema, model));
        }
    }

    /** For the records on the topics that other programs may read. */
    public static Wire published() {
        return Everything.WIRE;
    }

    /** Avro's view of the generated classes, with their timestamps as {@link Instant}s. */
    static SpecificData model() {
        SpecificData model = new SpecificData(Wire.class.getClassLoader());
        model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
        model.setCustomCoders(true); // The generated ones, which write six times as fast.
        model.setFastReaderEnabled(false); // It would pass them over.
        return model;
    }

    public static long fingerprint(Schema schema) {
        return SchemaNormalization.parsingFingerprint64(schema);
    }

    /** An encoding for these record types and some more. */
    public Wire with(Schema... more) {
        return new Wire(Stream.concat(schemas.stream(), Stream.of(more)).toList());
    }

    public List<Schema> schemas() {
        return schemas;
    }

    public byte[] encode(SpecificRecord record) {
        try {
            Scratch scratch = SCRATCH.get();
            Writer writer = requireNonNull(writers.get(record.getSchema().getFullName()));
            BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(scratch.bytes(), scratch.encoder());
            scratch.bytes().reset();
            encoder.writeFixed(ByteBuffer.allocate(HEADER_BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(MAGIC)
                    .putLong(writer.fingerprint())
                    .array());
            writer.fields().write(record, encoder);
            encoder.flush();
            return scratch.bytes().toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws a {@link Failure} that gives the reason if the bytes are not one of this encoding's records. */
    public SpecificRecord decode(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length < HEADER_BYTES || bytes[0] != MAGIC[0] || bytes[1] != MAGIC[1]) {
            throw new Failure("not in Avro single-object encoding");
        }
        long fingerprint = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong(MAGIC.length);
        SpecificDatumReader<SpecificRecord> reader = readers.computeIfAbsent(fingerprint, this::readerOfEarlier);
        try {
            return reader.read(
                    null, DecoderFactory.get().binaryDecoder(bytes, HEADER_BYTES, bytes.length - HEADER_BYTES, null));
        } catch (IOException | RuntimeException e) {
            throw Failure.of("damaged record", e);
        }
    }

    /** Every version of every schema is kept among the resources, by its fingerprint. */
    private SpecificDatumReader<SpecificRecord> readerOfEarlier(long fingerprint) {
        String name = HexFormat.of().toHexDigits(fingerprint);
        try (InputStream kept = Wire.class.getResourceAsStream("versions/" + name + ".avsc")) {
            Schema earlier = kept == null ? null : new Schema.Parser().parse(kept);
            return schemas.stream()
                    .filter(present -> earlier != null && present.getFullName().equals(earlier.getFullName()))
                    .findFirst()
                    .map(present -> new SpecificDatumReader<SpecificRecord>(earlier, present, model()))
                    .orElseThrow(() -> new Failure("unknown schema " + name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public <T extends SpecificRecord> T decode(byte @Nullable [] bytes, Class<T> type) {
        SpecificRecord record = decode(bytes);
        if (!type.isInstance(record)) {
            throw new Failure("a " + record.getSchema().getName() + " in place of a " + type.getSimpleName());
        }
        return type.cast(record);
    }
}
