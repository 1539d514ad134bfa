package io.fairlead.speaker.link;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Calls the C library, for the kinds of socket that Java lacks. */
final class Libc {
    static final int AF_NETLINK = 16;
    static final int AF_PACKET = 17;
    static final int SOCK_RAW = 3;
    static final int NETLINK_ROUTE = 0;

    private static final NativeLibrary PROCESS = NativeLibrary.getProcess();

    private Libc() {}

    static int call(String function, Object... arguments) {
        return PROCESS.getFunction(function).invokeInt(arguments);
    }

    /** Throws where the function returns -1. */
    static int checked(String function, Object... arguments) throws IOException {
        int result = call(function, arguments);
        if (result < 0) {
            throw new IOException(function + " failed with error " + Native.getLastError());
        }
        return result;
    }

    /** Returns an empty name for an interface that has gone. */
    static String interfaceName(int index) {
        byte[] name = new byte[16];
        PROCESS.getFunction("if_indextoname").invokePointer(new Object[] {index, name});
        return Native.toString(name);
    }

    /** Returns zeroed memory for a C structure. */
    static ByteBuffer struct(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }
}
