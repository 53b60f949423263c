package org.jobmeter.schemas;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An Avro container file of samples, events and progress. Each batch is written through, so a kill loses none. */
public final class Recording implements Publisher {
    private static final Logger LOG = LoggerFactory.getLogger(Recording.class);
    private static final Schema CONTENT =
            Schema.createUnion(NodeSample.getClassSchema(), JobEvent.getClassSchema(), BridgeProgress.getClassSchema());

    private final Path file;
    private final DataFileWriter<SpecificRecord> writer;

    private Recording(Path file, DataFileWriter<SpecificRecord> writer) {
        this.file = file;
        this.writer = writer;
    }

    /** Starts a new file that only its owner can read. An existing one is never overwritten. */
    public static Recording create(Path file) {
        if (file.toFile().length() > 0) {
            throw new Failure(file + " already exists: choose another name, or remove it");
        }
        try {
            if (Files.notExists(file)) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            OutputStream out = new FileOutputStream(file.toFile()); // A channel would close when its thread is stopped.
            DataFileWriter<SpecificRecord> writer =
                    new DataFileWriter<>(new SpecificDatumWriter<>(CONTENT, Wire.model()));
            writer.setCodec(CodecFactory.deflateCodec(1)).create(CONTENT, out).flush();
            return new Recording(file, writer);
        } catch (IOException e) {
            throw Failure.of("cannot record to " + file, e);
        }
    }

    /** Passes on every record, in order. A file whose last block was cut short is read up to there. */
    public static void read(Path file, Consumer<SpecificRecord> consumer) {
        SpecificDatumReader<SpecificRecord> records = new SpecificDatumReader<>(null, CONTENT, Wire.model());
        try (DataFileReader<SpecificRecord> reader =
                new DataFileReader<>(file.toRealPath().toFile(), records)) {
            reader.forEach(consumer);
            if (reader.previousSync() < Files.size(file)) {
                LOG.warn("{} is cut short: what follows byte {} is left out", file, reader.previousSync());
            }
        } catch (IOException | AvroRuntimeException e) {
            throw Failure.of("cannot read the recording " + file, e);
        }
    }

    @Override
    public synchronized void publish(List<? extends SpecificRecord> records) {
        try {
            for (SpecificRecord record : records) {
                writer.append(record);
            }
            writer.flush();
        } catch (IOException e) {
            throw Failure.of("cannot record to " + file, e);
        }
    }

    @Override
    public synchronized void close() {
        try {
            writer.close();
        } catch (IOException e) {
            throw Failure.of("cannot record to " + file, e);
        }
    }
}
