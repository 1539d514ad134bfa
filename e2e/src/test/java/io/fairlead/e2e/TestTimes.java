package io.fairlead.e2e;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.fairlead.e2e.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Writes how long each lab test took into times.log, in the order in which they ran. */
final class TestTimes
        implements BeforeEachCallback, BeforeTestExecutionCallback, AfterTestExecutionCallback, AfterEachCallback {
    private final List<Double> seconds = new ArrayList<>();
    private long sinceNanos;

    private void lap() {
        long now = System.nanoTime();
        seconds.add((now - sinceNanos) / 1e9);
        sinceNanos = now;
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        seconds.clear();
        sinceNanos = System.nanoTime();
    }

    @Override
    public void beforeTestExecution(ExtensionContext test) {
        lap();
    }

    @Override
    public void afterTestExecution(ExtensionContext test) {
        lap();
    }

    @Override
    public void afterEach(ExtensionContext test) throws IOException {
        lap();
        String line = "%6.1f s, of which set-up %.1f and clean-up %.1f, until %tT: %s.%s%n"
                .formatted(
                        seconds.stream().mapToDouble(Double::doubleValue).sum(),
                        seconds.getFirst(),
                        seconds.getLast(),
                        LocalTime.now(ZoneOffset.UTC),
                        test.getRequiredTestClass().getSimpleName(),
                        test.getRequiredTestMethod().getName());
        Files.writeString(Lab.LOGS.resolve("times.log"), line, CREATE, APPEND);
    }
}
