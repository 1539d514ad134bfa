/** Plain containers for what watches and writes have told. */
@NullMarked
package io.fairlead.kube.cache;

import org.jspecify.annotations.NullMarked;
