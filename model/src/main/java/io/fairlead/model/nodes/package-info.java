/** Whether a node forwards what it is sent. */
@NullMarked
package io.fairlead.model.nodes;

import org.jspecify.annotations.NullMarked;
