package io.fairlead.e2e.lab;

import java.time.Duration;
import java.util.concurrent.Callable;

/** For code to which a failure of I/O is simply the end of the run. */
public final class Io {
    public interface Action {
        void run() throws Exception;
    }

    private Io() {}

    public static <T> T get(Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static void run(Action action) {
        get(() -> {
            action.run();
            return true;
        });
    }

    public static void pause(Duration duration) {
        run(() -> Thread.sleep(duration));
    }

    /** For a main method, whose JVM the lab's servers would otherwise keep alive after a failure. */
    public static void exitOnFailure() {
        Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
    }
}
