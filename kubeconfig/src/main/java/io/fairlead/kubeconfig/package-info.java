/** Reads a kubeconfig as kubectl does, and sets fabric8's HTTP client up to match. */
@NullMarked
package io.fairlead.kubeconfig;

import org.jspecify.annotations.NullMarked;
