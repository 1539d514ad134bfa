/** The resources of fairlead.io/v1beta1. The CRD YAML is generated from these classes. */
@NullMarked
package io.fairlead.api.v1beta1;

import org.jspecify.annotations.NullMarked;
