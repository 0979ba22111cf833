import * as vscode from "vscode";

/** Sets `fixpack.NAME` for the `when` clauses of package.json. */
export function setContext(name: string, value: string | boolean | undefined): void {
  void vscode.commands.executeCommand("setContext", `fixpack.${name}`, value);
}
