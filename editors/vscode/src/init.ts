import * as vscode from "vscode";
import { showError, showInfo } from "./messages";
import type { Project } from "./protocol";
import type { Server } from "./server";

/** Runs `fixpack init` in a terminal, where the user can read what it found, and opens the policy. */
export async function runInit(server: Server, folder: vscode.Uri): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    throw new Error("fixpack init runs the project's linters. Trust the workspace first.");
  }
  const execution = new vscode.ProcessExecution((await server.program()).path, ["init"], { cwd: folder.fsPath });
  const scope = vscode.workspace.getWorkspaceFolder(folder) ?? vscode.TaskScope.Workspace;
  if ((await runTask(new vscode.Task({ type: "process" }, scope, "init", "fixpack", execution))) !== 0) {
    showError("fixpack init wrote no policy. The terminal says why.");
    return;
  }
  const { projects = [] } = await server.execute("fixpack.projects", {});
  // The policy is written at the root of the git repository, which may be above the folder.
  const contains = ({ uri }: Project) => `${folder.path}/`.startsWith(`${vscode.Uri.parse(uri).path}/`);
  const root = vscode.Uri.parse(projects.findLast(contains)?.uri ?? folder.toString());
  await vscode.window.showTextDocument(vscode.Uri.joinPath(root, "policy.toml"));
}

/** Runs a task, and returns its exit code. */
async function runTask(task: vscode.Task): Promise<number | undefined> {
  let watcher: vscode.Disposable | undefined;
  const exitCode = new Promise<number | undefined>((resolve) => {
    watcher = vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      if (execution.task.source === task.source && execution.task.name === task.name) {
        resolve(exitCode);
      }
    });
  });
  try {
    await vscode.tasks.executeTask(task);
    return await exitCode;
  } finally {
    watcher?.dispose();
  }
}

/**
 * Offers `init` for a project with no policy, at most once in a workspace. Only the very first offer comes unprompted:
 * in other workspaces it waits until the user opens the fixpack view, so that it does not greet every folder.
 */
export async function offerInit(
  server: Server,
  { globalState, workspaceState }: vscode.ExtensionContext,
  { viewIsOpen }: { viewIsOpen: boolean },
): Promise<void> {
  const mayOffer = () =>
    vscode.workspace.isTrusted &&
    !globalState.get("initDeclined") &&
    !workspaceState.get("initOffered") &&
    (viewIsOpen || !globalState.get("initOffered"));
  if (!mayOffer() || !(await server.isRunning())) {
    return;
  }
  const { projects = [] } = await server.execute("fixpack.projects", {});
  const project = projects.find(({ policy }) => !policy);
  // Another call may have made the offer while this one waited.
  if (!project || !mayOffer()) {
    return;
  }
  await Promise.all([globalState, workspaceState].map((state) => state.update("initOffered", true)));
  showInfo(
    `${project.name} has no fixpack policy: init finds its linters and tests, tries the linters, and writes one.`,
    {
      "Run init": () => runInit(server, vscode.Uri.parse(project.uri)),
      "Don't Ask Again": () => globalState.update("initDeclined", true),
    },
  );
}
