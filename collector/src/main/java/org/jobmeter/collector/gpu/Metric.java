package org.jobmeter.collector.gpu;

/** How a GPU's units are used, with the numbers by which NVML's GPM and DCGM know each figure. */
public enum Metric {
    SM_ACTIVE(2, 1002),
    SM_OCCUPANCY(3, 1003),
    TENSOR_ACTIVE(5, 1004),
    DRAM_ACTIVE(10, 1005),
    PCIE_SENT(20, 1009),
    PCIE_RECEIVED(21, 1010),
    NVLINK_SENT(61, 1011),
    NVLINK_RECEIVED(60, 1012);

    /** More than any link carries. */
    private static final double MOST_BYTES_PER_SECOND = 1e14;

    private final int gpmId;
    private final int dcgmField;

    Metric(int gpmId, int dcgmField) {
        this.gpmId = gpmId;
        this.dcgmField = dcgmField;
    }

    int gpmId() {
        return gpmId;
    }

    public int dcgmField() {
        return dcgmField;
    }

    /** The others are in bytes a second. */
    public boolean isPercent() {
        return compareTo(PCIE_SENT) < 0;
    }

    /** Neither NaN nor one of DCGM's blank markers is. Rounding in the driver can pass 100 % by a little. */
    public boolean isPossible(double value) {
        return value >= 0 && value <= (isPercent() ? 101 : MOST_BYTES_PER_SECOND);
    }
}
