package dev.weir.workflow;

import dev.weir.filter.Declaration;
import dev.weir.model.workflow.FilterProgram;
import java.util.Optional;

/** Asks a user's program what it gives, so that {@link WorkflowLoader} can check routes and conditions against that. */
@FunctionalInterface
public interface ProgramInspector {
    /** Starts no program, as suits a command that runs no filter. */
    ProgramInspector NONE = (id, program) -> Optional.empty();

    /**
     * Returns the program's declaration, or empty if it is not to be asked.
     *
     * @param id of its filter, or empty for a transform
     * @throws IllegalArgumentException with a message for the user
     */
    Optional<Declaration> declarationOf(String id, FilterProgram program);
}
