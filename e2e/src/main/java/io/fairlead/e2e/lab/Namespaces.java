package io.fairlead.e2e.lab;

import com.sun.jna.Library;
import com.sun.jna.Native;
import java.io.IOException;

/** Moves the calling thread into a network namespace. */
final class Namespaces {
    private static final LibC LIBC = Native.load("c", LibC.class);

    interface LibC extends Library {
        int open(String path, int flags);

        int setns(int descriptor, int type);

        int close(int descriptor);
    }

    private Namespaces() {}

    static void enter(String path) throws IOException {
        int descriptor = LIBC.open(path, 0);
        if (descriptor < 0 || LIBC.setns(descriptor, 0) != 0) {
            throw new IOException("cannot enter " + path + ": errno " + Native.getLastError());
        }
        LIBC.close(descriptor);
    }
}
