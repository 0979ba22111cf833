import * as vscode from "vscode";

/** Reports whether the settings make a file read-only. VS Code would accept an edit to it, and never save that. */
export function isReadOnly(uri: vscode.Uri): boolean {
  return matches(uri, "readonlyInclude") && !matches(uri, "readonlyExclude");
}

/** Reports whether a file fits one of the globs of a `files` setting, by its whole path or from its folder. */
function matches(uri: vscode.Uri, setting: string): boolean {
  const switches = vscode.workspace.getConfiguration("files", uri).get<Record<string, boolean>>(setting, {});
  const globs = Object.keys(switches).filter((glob) => switches[glob]);
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  const patterns = [...globs, ...(folder ? globs.map((glob) => new vscode.RelativePattern(folder, glob)) : [])];
  // The API matches globs only against documents, of which it reads no more than these fields.
  const document = { uri, languageId: "" } as vscode.TextDocument;
  return patterns.some((pattern) => vscode.languages.match({ pattern }, document) > 0);
}
