/** Running the job on a Flink cluster inside this process. */
@NullMarked
package dev.weir.app.run;

import org.jspecify.annotations.NullMarked;
