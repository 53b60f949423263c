package org.jobmeter.streams.host;

import java.util.function.Predicate;
import org.jobmeter.schemas.Gpu;
import org.jobmeter.schemas.GpuReading;
import org.jobmeter.schemas.JobReading;
import org.jobmeter.schemas.NodeSample;
import org.jobmeter.schemas.Reading;
import org.jobmeter.schemas.state.Hold;

/** A reading with the sample that it came in. */
public record Moment(NodeSample sample, Reading reading) {
    public long atMs() {
        return reading.getAtMs();
    }

    boolean shows(Hold hold, Predicate<JobReading> how) {
        for (JobReading job : reading.getJobs()) {
            if (job.getNodeJobId().equals(hold.getNodeJobId()) && how.test(job)) {
                return true;
            }
        }
        return false;
    }

    Gpu gpu(GpuReading of) {
        return sample.getGpus().get(of.getGpu());
    }
}
