/** What users, the operator and the balancer tell each other about balanced Services. */
@NullMarked
package io.fairlead.model.annotations;

import org.jspecify.annotations.NullMarked;
