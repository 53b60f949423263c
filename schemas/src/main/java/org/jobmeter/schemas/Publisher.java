package org.jobmeter.schemas;

import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** Where a collector or a bridge sends its records: Kafka, or a recording. */
public interface Publisher extends AutoCloseable {
    /** Returns once all the records are kept, in order. After a {@link Failure}, some of them may have been. */
    void publish(List<? extends SpecificRecord> records);

    @Override
    void close();
}
