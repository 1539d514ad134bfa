/** Reads Services and EndpointSlices, filling in what they leave unsaid. */
@NullMarked
package io.fairlead.kube.readers;

import org.jspecify.annotations.NullMarked;
