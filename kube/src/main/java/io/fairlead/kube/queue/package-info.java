/** Work that is done in the background, and tried again when it fails. */
@NullMarked
package io.fairlead.kube.queue;

import org.jspecify.annotations.NullMarked;
