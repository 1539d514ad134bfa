package io.fairlead.proxy.core;

import io.fairlead.proxy.schedule.BufferBudget;
import io.fairlead.proxy.schedule.ConnectionBudget;
import io.fairlead.proxy.schedule.Limits;

/** What all Services share. */
public record Engine(
        Limits limits,
        Dialer dialer,
        PodObserver observer,
        ConnectionBudget connections,
        BufferBudget<Client> buffers) {}
