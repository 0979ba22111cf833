import { delimiter, dirname } from "node:path";
import * as vscode from "vscode";
import type { Executable } from "./executable";

/**
 * Puts the server's folder on the PATH of new terminals, in place of any earlier one. It goes last, since a folder
 * such as /usr/bin must not hide a project's own tools. In Restricted Mode the terminal is left alone.
 */
export function putOnPath(environment: vscode.EnvironmentVariableCollection, executable: Executable | undefined): void {
  if (!executable || !vscode.workspace.isTrusted) {
    environment.clear();
    return;
  }
  environment.description = "Makes the `fixpack` command available.";
  // A login shell may set PATH anew, so the folder is added after its start-up files too.
  const when = { applyAtProcessCreation: true, applyAtShellIntegration: true };
  environment.append("PATH", delimiter + dirname(executable.path), when);
}
