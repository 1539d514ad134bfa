/** What HTTP/1 and HTTP/2 share, and how they are told apart. */
@NullMarked
package io.fairlead.proxy.http;

import org.jspecify.annotations.NullMarked;
