/** The work that each change in the cluster calls for. */
@NullMarked
package io.fairlead.operator.jobs;

import org.jspecify.annotations.NullMarked;
