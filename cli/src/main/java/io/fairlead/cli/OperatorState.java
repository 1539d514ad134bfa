package io.fairlead.cli;

/** Whether an operator runs, as its Lease tells. */
public enum OperatorState {
    Running,
    Stopped,
    Absent,
    Unknown
}
