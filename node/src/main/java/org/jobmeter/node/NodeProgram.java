package org.jobmeter.node;

import picocli.CommandLine.Command;

/** The node package's program. The full one hands `collect` to it too, since it loads far less. */
@Command(
        name = "jobmeter",
        description = "Per-job GPU and CPU accounting for HPC clusters: the part for every node.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {CollectCommand.class, NodeDoctorCommand.class})
public final class NodeProgram extends Program {
    public static void main(String[] arguments) {
        execute(new NodeProgram().commandLine(), arguments);
    }
}
