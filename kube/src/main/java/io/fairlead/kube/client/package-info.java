/** How every role connects to the API server, and lists, watches and writes. */
@NullMarked
package io.fairlead.kube.client;

import org.jspecify.annotations.NullMarked;
