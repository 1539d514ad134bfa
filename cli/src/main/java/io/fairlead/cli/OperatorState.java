package io.fairlead.cli;

/** Whether an operator runs, as its Lease tells. */
public enum OperatorState {
    Running,
    Stopped,
    Absent,
    Unknown;

    /** Whether it is known that none runs. */
    public boolean isDown() {
        return this == Stopped || this == Absent;
    }
}
