import * as vscode from "vscode";

/** Decides which project a command means, whatever tab is active. */
export class ProjectChooser implements vscode.Disposable {
  /** The folder of the last file of the workspace that was active. */
  private lastFolder = activeFolder();
  private readonly watcher = vscode.window.onDidChangeActiveTextEditor(() => {
    this.lastFolder = activeFolder() ?? this.lastFolder;
  });

  /**
   * Returns a URI by which the server finds the project: the active file if it is in the workspace, or else a
   * workspace folder. It throws a CancellationError if the user is asked for a folder and picks none.
   */
  async choose(): Promise<string | undefined> {
    if (activeFolder() || !vscode.workspace.workspaceFolders?.length) {
      return activeFile()?.toString();
    }
    return (await this.chooseFolder()).uri.toString();
  }

  /** Returns the folder that the user last worked in, and asks only if that does not settle it. */
  async chooseFolder(): Promise<vscode.WorkspaceFolder> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    if (folders.length === 0) {
      throw new Error("Open the project's folder first.");
    }
    const last = this.lastFolder && vscode.workspace.getWorkspaceFolder(this.lastFolder.uri); // it may be gone
    const known = folders.length === 1 ? folders[0] : last;
    const folder = known ?? (await vscode.window.showWorkspaceFolderPick({ placeHolder: "Which project?" }));
    if (!folder) {
      throw new vscode.CancellationError();
    }
    return folder;
  }

  dispose(): void {
    this.watcher.dispose();
  }
}

function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === "file" ? uri : undefined;
}

function activeFolder(): vscode.WorkspaceFolder | undefined {
  const file = activeFile();
  return file && vscode.workspace.getWorkspaceFolder(file);
}
